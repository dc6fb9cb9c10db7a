"""Small PDFs, drawn line by line."""

from fpdf import FPDF

from spans.extraction import extract

FULL_LINE = "Staff who travel on company business must keep every receipt and"
TOPICS = ["Flights", "Hotels", "Meals", "Taxis"]


def line(text, y, *, x=72, size=11, style=""):
    return text, x, y, size, style


def lines(*texts, y=120):
    return [line(text, y + 14 * index) for index, text in enumerate(texts)]


def build(*pages):
    pdf = FPDF(unit="pt", format="letter")
    for page in pages:
        pdf.add_page()
        for text, x, y, size, style in page:
            pdf.set_font("Helvetica", style, size)
            pdf.text(x, y, text)
    return pdf


def read(pdf):
    return extract(bytes(pdf.output()), "policy.pdf")


def blocks(*pages):
    extracted = read(build(*pages))
    return [(b.kind, b.level, extracted.text[b.start : b.end]) for b in extracted.blocks]


def ink(image):
    """The edges of what is dark, as fractions of the image."""
    edges = image.convert("L").point(lambda shade: 255 * (shade < 128)).getbbox()
    return [edge / length for edge, length in zip(edges, image.size * 2, strict=True)]
