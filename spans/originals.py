"""Uploaded files, stored under the SHA-256 of their bytes."""

from hashlib import sha256

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage


def store(data: bytes) -> str:
    digest = sha256(data).hexdigest()
    if not is_intact(digest):
        default_storage.save(_path(digest), ContentFile(data))
    return digest


def read(digest: str) -> bytes:
    with default_storage.open(_path(digest)) as file:
        return bytes(file.read())


def is_intact(digest: str) -> bool:
    return default_storage.exists(_path(digest)) and sha256(read(digest)).hexdigest() == digest


def _path(digest: str) -> str:
    return f"originals/{digest[:2]}/{digest}"
