"""What surrounds the rows of a workbook."""

from collections.abc import Collection
from string import ascii_uppercase

TEXT, HEADING = 1, 2  # Positions in `cellXfs`.

_WIDE = {"question", "claim", "expected", "correction", "evidence", "cited", "answer"}

_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPES = "application/vnd.openxmlformats-officedocument.spreadsheetml"

CONTENT_TYPE = f"{_TYPES}.sheet"

# `quotePrefix` keeps a cell text even after someone edits it.
_STYLES = f"""{_XML}<styleSheet {_MAIN}>
<fonts count="2">
  <font><sz val="11"/><name val="Calibri"/></font>
  <font><b/><sz val="11"/><name val="Calibri"/></font>
</fonts>
<fills count="2">
  <fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>
</fills>
<borders count="1"><border/></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="3">
  <xf xfId="0"/>
  <xf xfId="0" quotePrefix="1" applyAlignment="1"><alignment vertical="top" wrapText="1"/></xf>
  <xf xfId="0" fontId="1" applyFont="1"/>
</cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>"""


def sheet_path(number: int) -> str:
    return f"xl/worksheets/sheet{number}.xml"


def sheet_start(columns: Collection[str]) -> str:
    pane = '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
    widths = "".join(
        f'<col min="{at}" max="{at}" width="{50 if name in _WIDE else 20}" customWidth="1"/>'
        for at, name in enumerate(columns, 1)
    )
    return (
        f'{_XML}<worksheet {_MAIN}><sheetViews><sheetView workbookViewId="0">{pane}</sheetView>'
        f"</sheetViews><cols>{widths}</cols><sheetData>"
    )


def sheet_end(columns: Collection[str]) -> str:
    return f'</sheetData><autoFilter ref="A1:{ascii_uppercase[len(columns) - 1]}1"/></worksheet>'


def around(sheets: int) -> dict[str, str]:
    """The other files of a workbook with that many sheets, by path."""
    numbers = range(1, sheets + 1)
    parts = {sheet_path(number): "worksheet" for number in numbers} | {"xl/styles.xml": "styles"}
    names = "".join(
        f'<sheet name="Cases{f" {n}" if n > 1 else ""}" sheetId="{n}" r:id="rId{n}"/>'
        for n in numbers
    )
    return {
        "xl/styles.xml": _STYLES,
        "xl/workbook.xml": (
            f'{_XML}<workbook {_MAIN} xmlns:r="{_RELATIONS}">'
            f"<bookViews><workbookView/></bookViews><sheets>{names}</sheets></workbook>"
        ),
        "xl/_rels/workbook.xml.rels": _relationships(
            {path.removeprefix("xl/"): kind for path, kind in parts.items()}
        ),
        "_rels/.rels": _relationships({"xl/workbook.xml": "officeDocument"}),
        "[Content_Types].xml": _content_types(parts | {"xl/workbook.xml": "sheet.main"}),
    }


def _relationships(parts: dict[str, str]) -> str:
    each = "".join(
        f'<Relationship Id="rId{number}" Type="{_RELATIONS}/{kind}" Target="{path}"/>'
        for number, (path, kind) in enumerate(parts.items(), 1)
    )
    namespace = f"{_SCHEMAS}/package/2006/relationships"
    return f'{_XML}<Relationships xmlns="{namespace}">{each}</Relationships>'


def _content_types(parts: dict[str, str]) -> str:
    each = "".join(
        f'<Override PartName="/{path}" ContentType="{_TYPES}.{kind}+xml"/>'
        for path, kind in parts.items()
    )
    return (
        f'{_XML}<Types xmlns="{_SCHEMAS}/package/2006/content-types"><Default Extension="rels"'
        ' ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{each}</Types>'
    )
