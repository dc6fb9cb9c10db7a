"""The elements that are no part of a document's text, and the kind they are set aside as."""

from turbohtml.cssom import ComputedStyle, StyleDeclaration

from spans.extraction.html.tokens import Token

_BY_TAG = {
    "style": "style",
    "title": "metadata",
    "nav": "navigation",
    "template": "hidden",
    **dict.fromkeys(["script", "noscript"], "script"),
    **dict.fromkeys(["del", "s", "strike"], "deleted"),
    **dict.fromkeys(["img", "svg", "canvas"], "image"),
    **dict.fromkeys(["iframe", "object", "embed", "audio", "video", "noframes"], "embedded"),
    **dict.fromkeys(["select", "datalist", "textarea"], "control"),
    **dict.fromkeys(["rt", "rp"], "pronunciation"),
}
_BY_ROLE = dict.fromkeys(["navigation", "search", "menu", "menubar", "doc-toc"], "navigation")


def unseen_as(element: Token) -> str | None:
    """Judged by the start tag alone."""
    attributes = element.attributes
    if element.tag in ("html", "body"):  # Hidden only until a script has run.
        return None
    if kind := _BY_TAG.get(element.tag) or _BY_ROLE.get(attributes.get("role", "")):
        return kind
    if attributes.get("hidden") not in (None, "until-found"):
        return "hidden"
    if element.tag == "dialog" and "open" not in attributes:
        return "hidden"
    style = attributes.get("style")
    return unseen_by_style(StyleDeclaration.parse(style)) if style else None


def unseen_by_style(style: StyleDeclaration | ComputedStyle) -> str | None:
    def value(name: str) -> str:
        return (style.get(name) or "").lower()

    if value("display") == "none" or value("visibility") in ("hidden", "collapse"):
        return "hidden"
    struck = "line-through" in value("text-decoration") + value("text-decoration-line")
    return "deleted" if struck else None
