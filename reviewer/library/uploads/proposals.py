"""What each staged file would become. Worked out on every read, as one file affects the rest."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from hashlib import sha256
from itertools import count
from typing import Literal
from uuid import UUID

from reviewer.accounts.actors import Actor
from reviewer.library.models import StagedFile
from reviewer.library.uploads import cautions
from reviewer.library.uploads.batch import Batch
from reviewer.library.uploads.effects import Effect, as_version, effect_of
from reviewer.library.uploads.families import Family, Link, Member, sort_into_families
from reviewer.library.uploads.names import as_key
from reviewer.refusals import NotFound
from spans.models import Document, Version
from spans.timeline import Timeline

Kind = Literal["new", "version", "duplicate"]


@dataclass
class Proposal:
    kind: Kind
    key: str
    title: str
    document: Document | None = None
    in_force: Version | None = None
    copy_of: Version | StagedFile | None = None
    after: StagedFile | None = None  # The file that must start the document first.
    share: float | None = None
    shared_with: str = ""
    effect: Effect | None = None
    cautions: list[str] = field(default_factory=list)
    doubt: str = ""  # Why it is not to be published along with the rest.
    footing: str = ""
    own_key: str = ""  # A free one, for if it is not a version after all.


@dataclass
class Preview:
    file: StagedFile
    proposal: Proposal | None = None  # Only while the file is ready.

    @property
    def warnings(self) -> list[str]:
        return cautions.about_text(self.file)

    @property
    def is_certain(self) -> bool:
        return bool(self.proposal and self.proposal.effect and not self.proposal.doubt)

    @property
    def has_failed(self) -> bool:
        return self.file.status == StagedFile.Status.FAILED

    @property
    def needs_a_look(self) -> bool:
        if not (proposal := self.proposal):
            return False
        return bool(proposal.doubt or proposal.cautions or self.warnings or self.file.error)

    @property
    def seen(self) -> str:
        """Sent back to publish, so that what happens is what was shown."""
        if not (proposal := self.proposal):
            return ""
        effect = proposal.effect and proposal.effect.kind
        date = self.file.effective_from
        shown = (proposal.kind, proposal.key, date, effect, proposal.footing, proposal.doubt)
        return sha256(repr(shown).encode()).hexdigest()[:16]


def footing_of(timeline: Timeline, now: datetime) -> str:
    """What a proposal takes for granted about its document: its readers and its versions."""
    if not timeline.versions:
        return ""
    in_force, valid = timeline.in_force(now), [version.number for version in timeline.valid]
    return repr((timeline.document.group_names, in_force and in_force.number, valid))


def previews(actor: Actor) -> list[Preview]:
    """In the order of publishing: each document's files together, oldest first."""
    batch = Batch(actor)
    copies = {file: copy for file in batch.ready if (copy := batch.copy_of(file))}
    members = {f: batch.member(f, place) for place, f in enumerate(batch.ready) if f not in copies}
    files = {member: file for file, member in members.items()}
    links = list(batch.links(members))
    families = sort_into_families([*batch.documents.values(), *files], links)
    taken = {family.key for family in families}
    for family in (each for each in families if not each.key):
        family.key = _free_key(batch, files[family.members[0]], taken)
    proposed = [each for family in families for each in _previews_of(batch, family, files, links)]
    for each in proposed:
        if each.proposal and each.proposal.doubt:
            each.proposal.own_key = _free_key(batch, each.file, taken)
    return [
        *proposed,
        *(Preview(file, _duplicate(copy)) for file, copy in copies.items()),
        *(Preview(file) for file in batch.files if file.status != StagedFile.Status.READY),
    ]


def find_preview(among: list[Preview], file_id: UUID) -> Preview:
    if preview := next((each for each in among if each.file.pk == file_id), None):
        return preview
    raise NotFound("staged file")


def _duplicate(copy: Version | StagedFile) -> Proposal:
    if isinstance(copy, StagedFile):
        return Proposal("duplicate", "", copy.filename, copy_of=copy)
    return Proposal("duplicate", copy.document.key, copy.document.name, copy.document, copy_of=copy)


def _free_key(batch: Batch, file: StagedFile, taken: set[str]) -> str:
    """Adds it to those taken."""
    wanted = batch.names[file].key or as_key(file.title) or "document"
    keys = (f"{wanted}-{n}" if n > 1 else wanted for n in count(1))
    key = next(x for x in keys if x not in taken and not batch.readable.filter(key=x).exists())
    taken.add(key)
    return key


def _previews_of(
    batch: Batch, family: Family, files: dict[Member, StagedFile], links: list[Link]
) -> Iterator[Preview]:
    timeline, reasons = batch.timelines.get(family.key), family.reasons()
    editions = timeline.valid if timeline else []
    own = [member for member in family.members if member in files]
    own.sort(key=lambda member: not member.must_be_first)
    chosen_title = next(filter(None, (files[member].chosen_title for member in own)), "")
    for member in own:
        file, first = files[member], files[own[0]]
        is_new = member.must_be_first or (file is first and not timeline)
        proposal = Proposal(
            "new" if is_new else "version",
            family.key,
            chosen_title or first.title,
            effect=effect_of(file.effective_from, [] if is_new else editions, batch.now),
        )
        doubts = []
        if is_new:
            proposal.cautions += cautions.about_neighbours(member, family, links)
        else:
            if timeline:
                proposal.document, proposal.title = timeline.document, timeline.document.name
                proposal.in_force = timeline.in_force(batch.now)
                proposal.footing = footing_of(timeline, batch.now)
                proposal.share = batch.shares(file).get(family.key)
            else:
                proposal.after = first
            if member in reasons:
                link, is_sure = reasons[member]
                if link.far_end(member) in files and (link.share or 0) > (proposal.share or 0):
                    proposal.share, proposal.shared_with = link.share, link.far_end(member).label
                if not is_sure:
                    doubts.append(cautions.about_link(link, member, family))
            if twin := cautions.about_twin(batch.twin_of(file)):
                doubts.append(twin)
            elif file.chosen_key and timeline:
                doubts.append(cautions.about_wording(proposal.share))
        doubts.append(cautions.about_date(file, batch.names[file], proposal.effect))
        _weigh(proposal, file, [doubt for doubt in doubts if doubt])
        if not proposal.doubt:  # The rest may well be published without it.
            since = file.effective_from or (None if is_new else batch.now)
            editions.append(as_version(file, since, editions))
        yield Preview(file, proposal)


def _weigh(proposal: Proposal, file: StagedFile, doubts: list[str]) -> None:
    """The uploader's choice turns doubts into cautions, except the one about who may read it."""
    if document := proposal.document:
        proposal.doubt = cautions.about_groups(file.meant_for, document)
        if document.withdrawn_at:
            proposal.cautions.append(cautions.WITHDRAWN)
    if doubts and not (proposal.doubt or file.choice or proposal.kind == "new"):
        proposal.doubt = doubts.pop(0)
    proposal.cautions += doubts
