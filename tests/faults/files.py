"""Good files of each kind, and ways to damage them."""

import json
import re
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from tests.intake.sheets import ROWS, as_csv, as_xlsx
from tests.spans import pdfs
from tests.spans import word_files as word
from tests.workspace import FARE_RULE, RECEIPT_RULE, TRAVEL, claim

MB = 2**20
INSERTS = [
    *(b"\0", b"\xed\xa0\x80", b"\x00\xd8", b"\\ud800", b"\\u0000", b"&#xD800;", b"&#0;"),
    *(b"_xD800_", b"_x0000_", b"\xff\xfe", b"\r", b'"', b"<", b"[" * 3000, b"> " * 3000),
]
NUMBERS = [b"0", b"-1", b"2147483648", b"9" * 20, b"9" * 5000, b"1e999"]
SHEET = "xl/worksheets/sheet1.xml"
STRINGS = "xl/sharedStrings.xml"


def documents():
    table = f"| City | Limit |\n|---|---|\n| Oslo | $200 |\n\n1. {RECEIPT_RULE}[^1]\n\n[^1]: Or 60."
    html = (
        f"<meta charset=utf-8><title>Travel</title><h1>1 Flights</h1><p>{FARE_RULE}<ol start=3>"
        f"<li>{RECEIPT_RULE}</ol><table><tr><th colspan=2>City<tr><td rowspan=2>Oslo<td>200</table>"
    )
    docx = word.docx(
        word.paragraph("Flights", outlineLvl=0),
        word.numbered(FARE_RULE),
        word.tag("tbl", word.row(word.cell("City", gridSpan=2)), word.row("Oslo", "$200")),
        numbering=word.numbering(word.level(0, "%1.")),
    )
    pdf = pdfs.build(pdfs.lines("1 Flights", FARE_RULE), pdfs.lines(RECEIPT_RULE))
    pdf.set_compression(False)  # So that damage reaches what is drawn.
    return {
        "a.pdf": bytes(pdf.output()),
        "a.docx": docx,
        "a.html": html.encode(),
        "a.md": f"{TRAVEL}\n{table}".encode(),
        "a.txt": TRAVEL.encode(),
        "wide.txt": TRAVEL.encode("utf-16"),
    }


def answers():
    source = {"id": "1", "title": "FAQ", "url": "https://example.com/1", "text": RECEIPT_RULE}
    lines = [
        {"question": ROWS[1][0], "claims": [claim()], "answered_at": "2026-01-02T09:30:00Z"},
        {"question": ROWS[2][0], "text": "In 30 days [1].", "sources": [source]},
    ]
    dated = [[*ROWS[0], "Date", "Model"], *([*row, "2026-01-02", "m1"] for row in ROWS[1:])]
    return {
        "a.csv": as_csv(dated),
        "wide.csv": as_csv(dated, "\t", "utf-16"),
        "a.xlsx": as_xlsx(dated, merged=["A3:A4"]),
        "a.jsonl": "\n".join(map(json.dumps, lines)).encode(),
    }


def damaged(data, random):
    """An archive is mostly damaged inside, since its checksums would stop the rest early."""
    if data.startswith(b"PK") and random.random() < 0.8:
        parts = parts_of(data)
        name = random.choice(
            [x for x in parts if re.search("document|sheet1|Strings", x)] * 4 + [*parts]
        )
        return word.zipped(parts | {name: damaged(parts[name], random)})
    for _ in range(random.choice([1, 1, 2, 8])):
        at, kind = random.randrange(len(data) + 1), random.randrange(6)
        numbers, words = (list(re.finditer(x, data)) for x in (rb"\d+", rb"(?<= )[a-z]+ "))
        if kind == 0:
            data = data[:at]
        elif kind == 1:
            data = data[:at] + random.randbytes(1) + data[at + 1 :]
        elif kind == 2:
            data = data[:at] + data[at : at + 60] * random.choice([0, 2, 200]) + data[at + 60 :]
        elif kind == 3 and numbers:
            start, end = random.choice(numbers).span()
            data = data[:start] + random.choice(NUMBERS) + data[end:]
        else:
            at = random.choice(words).start() if words and kind == 4 else at
            data = data[:at] + random.choice(INSERTS) + data[at:]
    return data


def parts_of(archive):
    with ZipFile(BytesIO(archive)) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def bomb(archive, part, size, unit=b" ", after=b">"):
    """The same archive, with `size` bytes of `unit` put into one part."""
    assert part in parts_of(archive)
    file, filling = BytesIO(), unit * (MB // len(unit))
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as packed:
        for name, content in parts_of(archive).items():
            at = content.index(after) + len(after) if name == part else 0
            with packed.open(name, "w", force_zip64=size > 2**30) as written:
                written.write(content[:at])
                for left in range(size * (name == part), 0, -len(filling)):
                    written.write(filling[: left + -left % len(unit)])
                written.write(content[at:])
    return file.getvalue()


def understated(archive, part):
    """Its directory says that the part unpacks to 100 bytes."""
    size_at = archive.rindex(part.encode()) - 22
    return archive[:size_at] + (100).to_bytes(4, "little") + archive[size_at + 4 :]


def with_shared_strings(xlsx):
    """openpyxl keeps texts in their cells, where Excel has a table of them."""
    parts, types = parts_of(xlsx), "[Content_Types].xml"
    entry = f'<Override PartName="/{STRINGS}" ContentType="{SHARED_STRINGS}"/></Types>'
    parts[types] = parts[types].replace(b"</Types>", entry.encode())
    return word.zipped(parts | {STRINGS: f'<sst xmlns="{SHEET_MAIN_NS}"></sst>'.encode()})


def document_bombs():
    docx, part = documents()["a.docx"], "word/document.xml"
    yield "understated.docx", understated(bomb(docx, part, 250 * MB), part)
    yield "gigabytes.docx", bomb(docx, part, 1200 * MB)
    yield "elements.docx", bomb(docx, part, 190 * MB, b"<w:p/>", b"<w:body>")
    yield "entities.docx", word.zipped(parts_of(docx) | {part: LAUGHS})
    yield "nested.html", b"<div><b>" * 200_000 + b"A."
    yield "nested.md", b">" * 100_000 + b" A."
    yield "brackets.md", b"[*_`" * 30_000
    yield "nul.txt", b"\0" * 20 * MB


def answer_bombs():
    xlsx, heading = answers()["a.xlsx"], b"Question,Answer\n"
    yield "understated.xlsx", understated(bomb(xlsx, SHEET, 150 * MB), SHEET)
    yield "gigabytes.xlsx", bomb(xlsx, SHEET, 1200 * MB)
    yield "entities.xlsx", word.zipped(parts_of(xlsx) | {SHEET: LAUGHS})
    yield "styles.xlsx", bomb(xlsx, "xl/styles.xml", 95 * MB, b"<a/>")
    yield "strings.xlsx", bomb(with_shared_strings(xlsx), STRINGS, 95 * MB, b"<si/>")
    yield "cells.xlsx", bomb(xlsx, SHEET, 95 * MB, b"<c/>", b'<row r="1">')
    yield "rows.xlsx", bomb(xlsx, SHEET, 95 * MB, b"<row/>", b"<sheetData>")
    yield "commas.csv", heading + b"," * 49 * MB
    yield "lines.csv", heading + b"\n" * 49 * MB
    yield "quotes.csv", heading + b'"\n' * 24 * MB
    yield "lines.jsonl", b"1\n" * 24 * MB
    yield "blank.jsonl", b"{}" + b"\n" * 49 * MB + b"{}"
    yield "blank.json", b"[" + b"\n" * 49 * MB + b"]"
    yield "array.json", b"[" + b"{}," * 3 * MB + b"{}]"
    yield "fields.jsonl", json.dumps(dict.fromkeys(range(700_000), 0)).encode()


LAUGHS = (
    '<!DOCTYPE a [<!ENTITY e0 "ha">'
    + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    + "]><a>&e10;</a>"
)
