from functools import lru_cache

from django.urls import reverse

from spans.models import Version


def version_path(version: Version) -> str:
    return _version_path(version.document.key, version.number)


@lru_cache(maxsize=1024)  # A list of answers asks for each citation's, and `reverse` is slow.
def _version_path(key: str, number: int) -> str:
    return reverse("library:version", args=[key, number])


def passage_path(version: Version, start: int, end: int) -> str:
    """A permanent link: it opens the version that was cited, whatever is in force."""
    return f"{version_path(version)}?start={start}&end={end}"
