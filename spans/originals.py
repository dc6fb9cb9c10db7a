"""Uploaded files, stored under the SHA-256 of their bytes."""

from hashlib import sha256
from pathlib import Path

from spans.files import path_in_data, write_whole


class DamagedOriginal(OSError):
    pass


def store(data: bytes) -> str:
    """Storing a file again can only repair it."""
    digest = sha256(data).hexdigest()
    if not is_intact(digest):
        write_whole(_path(digest), data)
    return digest


def read(digest: str) -> bytes:
    data = _path(digest).read_bytes()
    if sha256(data).hexdigest() != digest:
        raise DamagedOriginal(f"The stored file {digest} was altered. Upload it again.")
    return data


def is_intact(digest: str) -> bool:
    try:
        read(digest)
    except (FileNotFoundError, DamagedOriginal):
        return False
    return True


def _path(digest: str) -> Path:
    return path_in_data("originals", digest[:2], digest)
