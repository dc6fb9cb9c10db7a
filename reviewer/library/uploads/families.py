"""Sorting staged files into families, each the versions of one document. Pure."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from reviewer.library.uploads.names import title_core

# Distinct policies of one author seldom share a quarter of their wording, and revisions
# seldom less than a third. Sister contracts share more, so titles and dates count too.
ALIKE = 0.3
ALIKE_WITH_A_NAME = 0.1


@dataclass(frozen=True, eq=False)
class Member:
    """A staged file, or a document of the library."""

    label: str
    title: str
    names: frozenset[str]  # The keys that it goes by.
    dates: tuple[datetime, ...]
    place: int = -1  # In the order of publishing. Documents come before every file.
    key: str = ""  # Where it is settled.
    must_be_first: bool = False  # Its uploader said that it is a new document.
    folders: frozenset[str] = frozenset()  # Where known.
    bracketed: frozenset[str] = frozenset()
    is_only_a_date: bool = False

    def difference(self, other: "Member") -> str:
        """What marks two lookalikes as sisters, however much wording they share."""
        if self.bracketed != other.bracketed:
            return "words in brackets"
        if self.folders and other.folders and self.folders.isdisjoint(other.folders):
            return "folder"
        return ""


@dataclass(frozen=True)
class Link:
    one: Member
    other: Member
    share: float | None
    same_title: bool
    same_name: bool

    @property
    def titles_differ(self) -> bool:
        return bool(self.one.title and self.other.title) and not self.same_title

    @property
    def is_sure(self) -> bool:
        one, other, share = self.one, self.other, self.share or 0
        if one.difference(other):
            return False
        if one.is_only_a_date and other.is_only_a_date and self.same_name and self.same_title:
            return True
        if self.same_title or self.same_name:
            return share >= ALIKE_WITH_A_NAME
        return share >= ALIKE and not self.titles_differ

    @property
    def strength(self) -> tuple[bool, float]:
        return self.is_sure, (self.share or 0) + (self.same_title + self.same_name) / 2

    def far_end(self, member: Member) -> Member:
        return self.other if member is self.one else self.one


@dataclass(eq=False)
class Family:
    members: list[Member]  # In order.
    key: str
    links: list[Link] = field(default_factory=list)

    def reasons(self) -> dict[Member, tuple[Link, bool]]:
        """The link that brought in each unsettled member, and whether all on its way are sure."""
        reached = dict.fromkeys([m for m in self.members if m.key] or self.members[:1], True)
        reasons, waiting = {}, list(reached)
        for member in waiting:
            for link in self.links:
                if (
                    member in (link.one, link.other)
                    and (far := link.far_end(member)) not in reached
                ):
                    # Sisters must not be joined through a file that is like both.
                    is_sister = any(far.difference(m) for m, sure in reached.items() if sure)
                    reached[far] = reached[member] and link.is_sure and not is_sister
                    reasons[far] = link, reached[far]
                    waiting.append(far)
        return reasons


def link_between(one: Member, other: Member, share: float | None) -> Link | None:
    title = title_core(one.title)
    same_title = bool(title) and title == title_core(other.title)
    same_name = not one.names.isdisjoint(other.names)
    if same_title or same_name or (share or 0) >= ALIKE:
        return Link(one, other, share, same_title, same_name)
    return None


def sort_into_families(members: Sequence[Member], links: Iterable[Link]) -> list[Family]:
    """Strongest links first, so that versions far apart are joined through those between."""
    family_of, settled = {}, dict[str, Family]()
    for member in sorted(members, key=lambda member: member.place):
        family = Family([], member.key)
        family_of[member] = settled.setdefault(member.key, family) if member.key else family
        family_of[member].members.append(member)
    for link in sorted(links, key=lambda link: link.strength, reverse=True):
        one, other = family_of[link.one], family_of[link.other]
        if one is not other and _may_join(one, other, link):
            one.members = sorted(one.members + other.members, key=lambda member: member.place)
            one.key, one.links = one.key or other.key, [*one.links, *other.links, link]
            family_of |= dict.fromkeys(other.members, one)
    return list(dict.fromkeys(family_of.values()))


def _may_join(one: Family, other: Family, link: Link) -> bool:
    if one.key and other.key:
        return False
    if max(one.members[0], other.members[0], key=lambda member: member.place).must_be_first:
        return False
    return link.is_sure or not (link.titles_differ and _side_by_side(one, other))


def _side_by_side(one: Family, other: Family) -> bool:
    """A document that is renamed does not go on under its old title as well."""
    ours, theirs = ([date for m in family.members for date in m.dates] for family in (one, other))
    return bool(ours and theirs) and min(ours) <= max(theirs) and min(theirs) <= max(ours)
