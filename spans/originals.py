"""Uploaded files, stored under the SHA-256 of their bytes."""

import os
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile

from django.conf import settings


class DamagedOriginal(OSError):
    pass


def store(data: bytes) -> str:
    """Storing a file again can only repair it."""
    digest = sha256(data).hexdigest()
    if not is_intact(digest):
        path = _path(digest)
        path.parent.mkdir(parents=True, exist_ok=True)
        # Whole and on disk before it has its name: a job may read it, or the power may fail.
        with NamedTemporaryFile(dir=path.parent, delete=False) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        Path(file.name).replace(path)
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
    return Path(settings.MEDIA_ROOT, "originals", digest[:2], digest)
