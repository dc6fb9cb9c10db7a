"""The parts of a Word file, and the reasons why one cannot be opened."""

import lzma
import posixpath
import zlib
from io import BytesIO
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile

from spans.extraction.docx.nodes import Node, parse
from spans.extraction.result import OLD_FORMAT, Unreadable

MAX_UNPACKED_BYTES = 200 * 1024**2
MAX_TAGS = 4_000_000  # A hundred pages have about 55,000.

_PASSWORD = "The file is password-protected. Save a copy without the password."
_CORRUPT = "The file is corrupt, or is not a Word document."
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # The container of both old and encrypted documents.
_DAMAGE = (
    *(BadZipFile, zlib.error, lzma.LZMAError, ExpatError),
    *(EOFError, LookupError, NotImplementedError, OSError, ValueError),
)


class Package:
    """Offsets count bytes in the XML of the document, footnotes and endnotes, end to end."""

    def __init__(self, data: bytes) -> None:
        if data.startswith(_COMPOUND_FILE):
            is_encrypted = "EncryptedPackage".encode("utf-16-le") in data
            raise Unreadable(_PASSWORD if is_encrypted else OLD_FORMAT)
        try:
            self._archive = ZipFile(BytesIO(data))
        except _DAMAGE as error:
            raise Unreadable(_CORRUPT) from error
        self._members = {member.filename.lower(): member for member in self._archive.infolist()}
        self._unpacked = self._tags = self._offset = 0
        root_links = self._links_of("")
        main = next(iter(root_links.get("officeDocument", [])), "word/document.xml")
        self._links = root_links | self._links_of(main)
        self._offset = 0  # The listings read so far hold no text.
        document = self._read(main)
        if document is None or document.find("body") is None:
            raise Unreadable(_CORRUPT)
        self.document = document
        self.footnotes = self.part("footnotes")
        self.endnotes = self.part("endnotes")

    def part(self, relation: str) -> Node:
        """The part with this relation to the document; an empty one if there is none."""
        return next(iter(self.parts(relation)), Node(relation))

    def parts(self, relation: str) -> list[Node]:
        parts = map(self._read, self._links.get(relation, []))
        return [part for part in parts if part is not None]

    def _links_of(self, name: str) -> dict[str, list[str]]:
        folder, base = posixpath.split(name)
        listing = self._read(posixpath.join(folder, "_rels", f"{base}.rels"))
        links: dict[str, list[str]] = {}
        for link in () if listing is None else listing:
            if link.get("TargetMode") != "External":
                target = posixpath.normpath(posixpath.join(folder, link.get("Target", "")))
                relation = posixpath.basename(link.get("Type", ""))
                links.setdefault(relation, []).append(target.lstrip("/"))
        return links

    def _read(self, name: str) -> Node | None:
        member = self._members.get(name.lower())
        if member is None:
            return None
        if member.flag_bits & 1:
            raise Unreadable(_PASSWORD)
        self._unpacked += member.file_size
        if self._unpacked > MAX_UNPACKED_BYTES:
            raise Unreadable(
                f"The file is too large: its text unpacks to over {MAX_UNPACKED_BYTES // 1024**2}"
                " MB, as a zip bomb does."
            )
        try:
            with self._archive.open(member) as file:
                # Asking for no more than was declared keeps a false size from unpacking the rest.
                xml = file.read(member.file_size)
            self._tags += xml.count(b"<")
            if self._tags > MAX_TAGS:
                raise Unreadable(f"The file is too large: it has over {MAX_TAGS:,} XML tags.")
            node = parse(xml, self._offset)
        except _DAMAGE as error:
            raise Unreadable(_CORRUPT) from error
        self._offset += member.file_size
        return node
