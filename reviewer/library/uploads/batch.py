"""One person's staged files, with the documents that they may belong to."""

from collections.abc import Iterator
from datetime import datetime
from itertools import combinations

from django.db.models import Q
from django.utils import timezone

from reviewer.accounts.actors import Actor, readable_documents
from reviewer.library.access import readable_versions
from reviewer.library.models import StagedFile
from reviewer.library.uploads.families import Link, Member, link_between
from reviewer.library.uploads.names import as_key, bracketed, read_name
from reviewer.library.uploads.staging import staged_files
from spans.models import Version
from spans.timeline import Standing, load_timelines

PAST = (Standing.SUPERSEDED, Standing.VOID)


class Batch:
    """Access is applied on every load: what a job found may since have been put out of reach."""

    def __init__(self, actor: Actor) -> None:
        self.now, self.readable = timezone.now(), readable_documents(actor)
        files = list(staged_files(actor).select_related("version__document"))
        self.names = {file: read_name(file.filename, file.folder) for file in files}
        self.files = sorted(files, key=self._oldest_first)
        self.ready = [file for file in self.files if file.status == StagedFile.Status.READY]

        found = Q(pk__in={pk for file in self.ready for pk in file.like_versions})
        found |= Q(pk__in={file.version_id for file in files if file.version_id})
        found |= Q(sha256__in={file.sha256 for file in self.ready})
        versions = readable_versions(actor).filter(found).order_by("uploaded_at")
        self.known = [v for v in versions if v.status != "failed"]
        self.versions = {str(v.pk): v for v in self.known if not v.is_void}

        keys = {key for file in self.ready for key in (file.chosen_key, *self._names_of(file))}
        ids = {*self.readable.filter(key__in=keys).values_list("pk", flat=True)}
        timelines = load_timelines(ids | {v.document_id for v in self.known})
        self.timelines = {each.document.key: each for _, each in sorted(timelines.items())}
        self.documents = {key: self._document_member(key) for key in self.timelines}

    def twin_of(self, file: StagedFile) -> tuple[Version, Standing] | None:
        """The version with the same bytes: for preference, one that still counts."""
        twins = [
            (v, self.timelines[v.document.key].standing(v, self.now))
            for v in self.known
            if v.sha256 == file.sha256 and file.chosen_key in ("", v.document.key)
        ]
        return min(twins, key=lambda twin: (twin[1] in PAST, twin[0].is_void), default=None)

    def copy_of(self, file: StagedFile) -> Version | StagedFile | None:
        """What already has the same bytes. By choice, an earlier version can be brought back."""
        twin = self.twin_of(file)
        if twin and file.choice != StagedFile.Choice.NEW:
            version, standing = twin
            then = self.timelines[version.document.key].in_force(file.effective_from or self.now)
            if then and then.sha256 == file.sha256 and then.status != "failed":
                return then
            if standing not in PAST and not file.choice:
                return version
        if file.choice:
            return None
        first = next(
            other
            for other in self.ready
            if other.sha256 == file.sha256 and file.chosen_key in ("", other.chosen_key)
        )
        return None if first is file else first

    def member(self, file: StagedFile, place: int) -> Member:
        twin = self.twin_of(file)
        return Member(
            label=file.filename,
            title=file.title,
            names=self._names_of(file),
            dates=(file.effective_from,) if file.effective_from else (),
            place=place,
            key=twin[0].document.key if twin else file.chosen_key,
            must_be_first=file.choice == StagedFile.Choice.NEW,
            folders=frozenset({file.folder} - {""}),
            bracketed=bracketed(file.title, file.filename),
            is_only_a_date=self.names[file].is_only_a_date,
        )

    def links(self, members: dict[StagedFile, Member]) -> Iterator[Link]:
        ids = [(str(file.pk), file, member) for file, member in members.items()]
        for (one_id, one, a), (other_id, other, b) in combinations(ids, 2):
            share = one.like_files.get(other_id) or other.like_files.get(one_id, 0)
            if link := link_between(a, b, share):
                yield link
        for file, member in members.items():
            shares = self.shares(file)
            for key, document in self.documents.items():
                if link := link_between(document, member, shares.get(key)):
                    yield link

    def shares(self, file: StagedFile) -> dict[str, float]:
        """By document, the most wording shared with any version that was compared."""
        by_version = dict(file.like_versions)
        for other in self.files:
            if other.version_id:
                share = file.like_files.get(str(other.pk)) or other.like_files.get(str(file.pk))
                if share:
                    by_version[str(other.version_id)] = share
        seen = [
            (share, self.versions[pk]) for pk, share in by_version.items() if pk in self.versions
        ]
        return {v.document.key: share for share, v in sorted(seen, key=lambda pair: pair[0])}

    def _names_of(self, file: StagedFile) -> frozenset[str]:
        name = self.names[file]
        return frozenset({name.key} if name.dated else {name.key, name.stem}) - {""}

    def _document_member(self, key: str) -> Member:
        timeline = self.timelines[key]
        # A document has no title until its first version is read, and keeps that one.
        published = [f for f in self.files if f.version and f.version.document.key == key]
        title = published[-1].title if published else ""
        dates = tuple(v.effective_from for v in timeline.valid if v.effective_from)
        document = timeline.document
        folders = {*map(as_key, key.split("/"))} if "/" in key else set()
        return Member(
            label=document.name,
            title=title or document.title,
            names=frozenset([key]),
            dates=dates,
            key=key,
            folders=frozenset({*folders, *(file.folder for file in published)} - {""}),
            bracketed=bracketed(title or document.title, timeline.foremost(self.now).filename),
        )

    def _oldest_first(
        self, file: StagedFile
    ) -> tuple[datetime, int, int, int, tuple[int, ...], str, datetime]:
        name, date = self.names[file], file.effective_from or self.now
        return date, name.era, name.year, name.month, name.number, name.stem, file.staged_at
