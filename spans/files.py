"""Files in the data folder."""

import os
from pathlib import Path
from tempfile import NamedTemporaryFile

from django.conf import settings


def path_in_data(*parts: str) -> Path:
    return Path(settings.MEDIA_ROOT, *parts)


def write_whole(path: Path, data: bytes) -> None:
    """Whole and on disk before it has its name: a job may read it, or the power may fail."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=path.parent, delete=False) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    Path(file.name).replace(path)
