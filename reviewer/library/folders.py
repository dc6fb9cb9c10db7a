"""Which document, and which version of it, each file on disk is."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path, PurePath

from reviewer.library.dates import AmbiguousDate, parse_moment
from reviewer.refusals import Invalid
from spans.extraction import SUFFIXES

# An old Word file is a document that would be missed, so it is taken up, and fails.
_DOCUMENTS = (*SUFFIXES, ".doc")
# What Windows, macOS and Office leave in a folder. The upload page passes over the same.
LITTER = re.compile(r"^(\.|~\$|(__MACOSX|Thumbs\.db|desktop\.ini|Icon\r)$)", re.IGNORECASE)


@dataclass(frozen=True)
class Found:
    path: Path
    key: str
    dated: datetime | None


def find_files(paths: Sequence[Path], *, key: str | None) -> tuple[list[Found], list[Path]]:
    """The files to add, each document's oldest first, and those that are not documents."""
    found, passed_over = [], []
    for given in dict.fromkeys(paths):
        for path, below in _walk(given):
            if given.is_dir() and path.suffix.lower() not in _DOCUMENTS:
                passed_over.append(path)
                continue
            dated = _date_in_name(path)
            found.append(Found(path, key or _key(path, below, dated), dated))
    _refuse_shared_keys([file for file in found if file.path.suffix.lower() != ".doc"])
    found.sort(key=lambda file: (file.key, file.dated.timestamp() if file.dated else 0))
    return found, passed_over


def _walk(given: Path) -> Iterator[tuple[Path, PurePath]]:
    if not given.exists():
        raise Invalid(f"There is no file or folder {given}.")
    if not given.is_dir():
        yield given, PurePath(given.name)
    for path in sorted(given.rglob("*")):
        below = path.relative_to(given)
        if path.is_file() and not any(map(LITTER.match, below.parts)):
            yield path, below


def _date_in_name(path: Path) -> datetime | None:
    try:
        return parse_moment(path.stem)
    except AmbiguousDate as error:
        raise Invalid(f"{path}: {error}") from None
    except Invalid:
        return None


def _key(path: Path, below: PurePath, dated: datetime | None) -> str:
    if not dated:
        return below.with_suffix("").as_posix()
    return below.parent.as_posix() if below.parent.name else path.parent.resolve().name


def _refuse_shared_keys(found: list[Found]) -> None:
    by_key = defaultdict(list)
    for file in found:
        by_key[file.key].append(file)
    for key, files in by_key.items():
        dates = {file.dated for file in files if file.dated}
        folders = {file.path.parent.resolve() for file in files}
        if len(files) > 1 and (len(dates) < len(files) or len(folders) > 1):
            names = " and ".join(str(file.path) for file in files)
            raise Invalid(f"{names} would share the key {key!r}. Nothing was added.")
