"""Files that one process writes and another reads: in the data folder, or in a bucket."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from io import BufferedReader
from typing import cast

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage


class StorageUnavailable(OSError):
    """The bucket cannot be reached, or refuses us. The message never quotes a file."""


@dataclass(frozen=True)
class StoredFile:
    """A missing file raises FileNotFoundError, and storage that fails any other OSError."""

    name: str

    def write(self, data: bytes) -> None:
        """Replaces it. Nobody ever reads part of it, and once this returns it outlives a crash."""
        default_storage.save(self.name, ContentFile(data))

    def open(self) -> BufferedReader:
        return cast(BufferedReader, default_storage.open(self.name).file)

    def read(self) -> bytes:
        with self.open() as file:
            return file.read()

    def exists(self) -> bool:
        return default_storage.exists(self.name)

    def delete(self) -> None:
        """It need not exist."""
        default_storage.delete(self.name)


def files_in(folder: str) -> Iterator[StoredFile]:
    """At any depth, with whatever a crash left half written."""
    try:
        folders, names = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    for name in sorted(names):
        yield StoredFile(f"{folder}/{name}")
    for name in sorted(folders):
        yield from files_in(f"{folder}/{name}")


def delete_written_before(cutoff: datetime, folder: str) -> None:
    for file in files_in(folder):
        with suppress(FileNotFoundError):
            if default_storage.get_modified_time(file.name) < cutoff:
                file.delete()
