"""What an uploader should know before publishing."""

from collections.abc import Iterable
from dataclasses import replace

from reviewer.library.models import StagedFile
from reviewer.library.uploads.effects import Effect, label
from reviewer.library.uploads.families import ALIKE, ALIKE_WITH_A_NAME, Family, Link, Member
from reviewer.library.uploads.names import Name, read_name
from spans.extraction.pdf import page_list
from spans.models import Document, Version
from spans.pages import missing_text
from spans.timeline import Standing

WITHDRAWN = "This document is withdrawn. Reinstate it before adding a version."


def about_text(file: StagedFile) -> list[str]:
    warnings = [missing_text(file.pages_without_text)] if file.pages_without_text else []
    if file.ocr_pages:
        warnings.append(f"The text of {page_list(file.ocr_pages)} was read by OCR, which can err.")
    if file.encoding_was_guessed:
        warnings.append(
            "It is not saved as UTF-8, so its alphabet was guessed. If accents or quotation marks "
            "look wrong, save it as UTF-8 and add it again."
        )
    return warnings


def about_link(link: Link, member: Member, family: Family) -> str:
    earlier = [x for x in family.members if x.key or (link.is_sure and x.place < member.place)]
    other = link.far_end(member)
    for each in (*earlier, other):
        if sign := member.difference(each):
            return f"It differs from {each.label} in its {sign}, so it may be a separate document."
    if link.is_sure:
        return f"It goes with {other.label}, which is itself in doubt."
    if (link.share or 0) >= ALIKE:
        return f"The wording is alike, but its title is not “{other.title}”."
    sign = "title" if link.same_title else "folder" if member.is_only_a_date else "name"
    return f"It has the same {sign} as {other.label}, but little of the wording."


def about_groups(meant_for: Iterable[str], document: Document) -> str:
    if not meant_for or set(meant_for) == set(document.group_names):
        return ""
    return (
        f"You chose {', '.join(sorted(meant_for))}, but a version of {document.name} is open to "
        f"{', '.join(document.group_names)}. Make it a new document, or publish it by itself "
        "with no groups chosen."
    )


def about_twin(twin: tuple[Version, Standing] | None) -> str:
    if twin is None or twin[1] not in (Standing.VOID, Standing.SUPERSEDED):
        return ""
    return f"It is the same file as {label(twin[0])}, which was {twin[1].label.lower()}."


def about_wording(share: float | None) -> str:
    """For a document that the uploader named."""
    if share is None:
        return "It was not compared with this document. Is it the right file?"
    if share < ALIKE_WITH_A_NAME:
        return "It shares almost no wording with this document. Is it the right file?"
    return ""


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
    if old is None:
        return ""
    theirs = read_name(old.filename)
    if old.effective_from and not theirs.year:
        theirs = replace(theirs, year=old.effective_from.year, month=old.effective_from.month)
    if not name.sounds_older_than(theirs):
        return ""
    older = f"By its name it is older than {label(old)}"
    if old.effective_from is None:
        return f"{older}. That has no date, so this would replace it whatever date you give."
    return "" if file.effective_from else f"{older}. If so, give it an earlier date."
