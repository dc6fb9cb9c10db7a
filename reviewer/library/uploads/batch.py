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
from reviewer.library.uploads.names import read_name
from reviewer.library.uploads.staging import staged_files
from spans.models import Version
from spans.timeline import load_timelines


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
        versions = readable_versions(actor).filter(found, voiding=None).order_by("uploaded_at")
        self.versions = {str(v.pk): v for v in versions if v.status != "failed"}

        keys = {key for file in self.ready for key in (file.chosen_key, *self._names_of(file))}
        ids = {*self.readable.filter(key__in=keys).values_list("pk", flat=True)}
        timelines = load_timelines(ids | {v.document_id for v in self.versions.values()})
        self.timelines = {each.document.key: each for _, each in sorted(timelines.items())}
        self.documents = {key: self._document_member(key) for key in self.timelines}

    def copy_of(self, file: StagedFile) -> Version | StagedFile | None:
        """What already has the same bytes. By choice, an earlier version can be brought back."""
        if file.choice:
            timeline = self.timelines.get(file.chosen_key)
            version = timeline.in_force(file.effective_from or self.now) if timeline else None
            is_same = version and version.sha256 == file.sha256 and version.status != "failed"
            return version if is_same and file.choice == StagedFile.Choice.VERSION else None
        others: list[Version | StagedFile] = [*self.versions.values(), *self.ready]
        first = next(other for other in others if other.sha256 == file.sha256)
        return None if first is file else first

    def member(self, file: StagedFile, place: int) -> Member:
        return Member(
            label=file.filename,
            title=file.title,
            names=self._names_of(file),
            dates=(file.effective_from,) if file.effective_from else (),
            place=place,
            key=file.chosen_key,
            must_be_first=file.choice == StagedFile.Choice.NEW,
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
        return Member(document.name, title or document.title, frozenset([key]), dates, key=key)

    def _oldest_first(
        self, file: StagedFile
    ) -> tuple[datetime, int, tuple[int, ...], str, datetime]:
        name = self.names[file]
        return file.effective_from or self.now, name.era, name.number, name.stem, file.staged_at
