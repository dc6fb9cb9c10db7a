"""Small Word files, written by the tests."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

_NAMESPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def docx(*body, **parts):
    """Other parts are named by their relation to the document: styles, footnotes, header."""
    links = "".join(f'<Relationship Type="{_RELATIONS}/{n}" Target="{n}.xml"/>' for n in parts)
    files = {"word/_rels/document.xml.rels": f"<Relationships>{links}</Relationships>"}
    for name, xml in {"document": tag("body", *body), **parts}.items():
        files[f"word/{name}.xml"] = f"<w:{name} {_NAMESPACE}>{xml}</w:{name}>"
    return zipped(files)


def zipped(files):
    buffer = BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tag(name, /, *contents, **attributes):
    written = "".join(f' w:{key}="{value}"' for key, value in attributes.items())
    return f"<w:{name}{written}>{''.join(contents)}</w:{name}>"


def settings(**values):
    return "".join(tag(name, val=value) for name, value in values.items())


def run(text, **properties):
    return tag("r", tag("rPr", settings(**properties)), tag("t", text))


def paragraph(*contents, extra="", **properties):
    runs = (part if part.startswith("<") else run(part) for part in contents)
    return tag("p", tag("pPr", settings(**properties), extra), *runs)


def numbered(text, level=0, list_id=1):
    return paragraph(text, extra=tag("numPr", settings(ilvl=level, numId=list_id)))


def level(index, text, numerals="decimal", **others):
    return tag("lvl", settings(start=1, numFmt=numerals, lvlText=text, **others), ilvl=index)


def numbering(*levels):
    definition = tag("abstractNum", *levels, abstractNumId=0)
    return definition + tag("num", settings(abstractNumId=0), numId=1)


def cell(content, **properties):
    block = content if content.startswith("<") else paragraph(content)
    return tag("tc", tag("tcPr", settings(**properties)), block)


def row(*cells, extra="", **properties):
    written = (part if part.startswith("<w:tc>") else cell(part) for part in cells)
    return tag("tr", tag("trPr", settings(**properties), extra), *written)
