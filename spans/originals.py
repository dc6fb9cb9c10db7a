"""Uploaded files, stored under the SHA-256 of their bytes."""

from hashlib import sha256

from spans.files import StoredFile, files_in


class DamagedOriginal(OSError):
    pass


def store(data: bytes) -> str:
    """Storing a file again can only repair it."""
    digest = sha256(data).hexdigest()
    if not is_intact(digest):
        file_of(digest).write(data)
    return digest


def read(digest: str) -> bytes:
    data = file_of(digest).read()
    if sha256(data).hexdigest() != digest:
        raise DamagedOriginal(f"The stored file {digest} was altered. Upload it again.")
    return data


def is_intact(digest: str) -> bool:
    try:
        read(digest)
    except (FileNotFoundError, DamagedOriginal):
        return False
    return True


def delete(digest: str) -> None:
    """With the pictures of its pages. The caller knows that no version needs it."""
    file_of(digest).delete()
    for picture in files_in(pictures_folder(digest)):
        picture.delete()


def file_of(digest: str) -> StoredFile:
    return StoredFile(f"originals/{digest[:2]}/{digest}")


def pictures_folder(digest: str) -> str:
    return f"pictures/{digest}"
