"""The job that reads a staged file for its preview."""

import re

from django.utils.text import Truncator

from reviewer.accounts.actors import readable_documents
from reviewer.library.models import StagedFile
from reviewer.library.uploads.lines import keep_lines
from reviewer.library.uploads.lookalikes import like_versions
from reviewer.library.uploads.names import read_name
from reviewer.library.uploads.storage import file_of, remove_bytes
from spans import likeness
from spans.extraction import Extracted, Unreadable, extract

OPENING = 280  # Characters.


def read_staged(*, file_id: str) -> None:
    """Only ever updates, so a file that is discarded meanwhile stays discarded."""
    row = StagedFile.objects.filter(pk=file_id, status=StagedFile.Status.READING)
    if (file := row.first()) is None:
        return
    try:
        extracted = _extract(file)
    except Unreadable as cause:
        row.update(status=StagedFile.Status.FAILED, error=str(cause))
        remove_bytes(file.id)
        return
    keep_lines(file.id, extracted)
    words, title = likeness.wording(extracted.text), _one_line(extracted.title)[:300]
    sketch, name = likeness.sketch(words), read_name(file.filename, file.folder)
    # Saved first, so that of two files read at once, at least one sees the other.
    row.update(sketch=sketch)
    others = StagedFile.objects.filter(owner=file.owner, sketch__isnull=False).exclude(pk=file.pk)
    row.update(
        status=StagedFile.Status.READY,
        title=title,
        opening=Truncator(_one_line(extracted.text[: 4 * OPENING])).chars(OPENING),
        pages=extracted.pages,
        pages_without_text=[x.page for x in extracted.set_aside if x.kind == "page_without_text"],
        ocr_pages=extracted.ocr_pages,
        encoding_was_guessed=any(x.kind == "encoding" for x in extracted.set_aside),
        like_files={
            str(pk): share
            for pk, theirs in others.values_list("pk", "sketch")
            if (share := round(likeness.shared(sketch, likeness.Sketch._make(theirs or ())), 2))
        },
        like_versions=like_versions(
            words,
            title=title,
            keys=[name.key, name.stem, file.chosen_key],
            documents=readable_documents(file.owner),
        ),
    )
    if not StagedFile.objects.filter(pk=file_id).exists():
        remove_bytes(file.id)


def _one_line(text: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text).split())


def _extract(file: StagedFile) -> Extracted:
    try:
        data = file_of(file.id).read()
    except FileNotFoundError:
        raise Unreadable("The file is no longer on the server. Add it again.") from None
    return extract(data, file.filename)
