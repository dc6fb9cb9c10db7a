from django.urls import reverse

from spans.models import Version


def version_path(version: Version) -> str:
    return reverse("library:version", args=[version.document.key, version.number])


def passage_path(version: Version, start: int, end: int) -> str:
    """A permanent link: it opens the version that was cited, whatever is in force."""
    return f"{version_path(version)}?start={start}&end={end}"
