"""What an uploader should know before publishing."""

from collections.abc import Iterable

from reviewer.library.models import StagedFile
from reviewer.library.uploads.effects import Effect
from reviewer.library.uploads.families import ALIKE, ALIKE_WITH_A_NAME, Family, Link, Member
from reviewer.library.uploads.names import Name, read_name
from spans.extraction.pdf import page_list
from spans.models import Document
from spans.pages import missing_text


def about_text(file: StagedFile) -> list[str]:
    warnings = [missing_text(file.pages_without_text)] if file.pages_without_text else []
    if file.ocr_pages:
        warnings.append(f"The text of {page_list(file.ocr_pages)} was read by OCR, which can err.")
    return warnings


def about_link(link: Link, member: Member) -> str:
    other = link.far_end(member)
    if link.is_sure:
        return f"It goes with {other.label}, which is itself in doubt."
    if (link.share or 0) >= ALIKE:
        return f"The wording is alike, but its title is not “{other.title}”."
    sign = "title" if link.same_title else "name"
    return f"It has the same {sign} as {other.label}, but little of the wording."


def about_version(file: StagedFile, document: Document | None, share: float | None) -> list[str]:
    found = []
    if document and document.withdrawn_at:
        found.append("This document is withdrawn. Reinstate it before adding a version.")
    if file.choice and share is not None and share < ALIKE_WITH_A_NAME:
        found.append("It shares almost no wording with this document. Is it the right file?")
    return found


def about_neighbours(member: Member, family: Family, links: Iterable[Link]) -> list[str]:
    """For a new document that is kept apart from a lookalike."""
    ends = [(x, x.far_end(member)) for x in links if member in (x.one, x.other)]
    alike = [(x.share or 0, far) for x, far in ends if far not in family.members]
    share, other = max(alike, key=lambda pair: pair[0], default=(0, member))
    if share < ALIKE:
        return []
    return [f"About {share:.0%} of its wording is shared with “{other.title or other.label}”."]


def about_date(file: StagedFile, name: Name, effect: Effect | None) -> str:
    if name.date_is_unclear and not file.effective_from:
        return "The date in its name can be read in more than one way, so none is proposed."
    old = effect.replaces if effect else None
    if old is None or not name.sounds_older_than(read_name(old.filename)):
        return ""
    older = f"By its name it is older than {old.label}"
    if old.since is None:
        return f"{older}. That has no date, so this would replace it whatever date you give."
    return "" if file.effective_from else f"{older}. If so, give it an earlier date."
