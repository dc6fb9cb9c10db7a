from spans.extraction import extract
from spans.extraction.split import split_spans


def pieces_of(source):
    extracted = extract(source.encode(), "policy.md")
    return [(extracted.text[p.start : p.end], p.section) for p in split_spans(extracted)]


def test_sections_follow_the_headings_below_the_title():
    source = "# Travel\nIntro.\n## 3 Air\n### 3.2  Fares\nBook early. Save.\n## 4 Rail"
    assert pieces_of(source) == [
        ("Travel", ""),
        ("Intro.", ""),
        ("3 Air", "3 Air"),
        ("3.2  Fares", "3 Air › 3.2 Fares"),
        ("Book early.", "3 Air › 3.2 Fares"),
        ("Save.", "3 Air › 3.2 Fares"),
        ("4 Rail", "4 Rail"),
    ]


def test_one_of_several_top_headings_is_a_section():
    assert pieces_of("# Air\n# Rail") == [("Air", "Air"), ("Rail", "Rail")]


def test_a_long_heading_is_shortened_in_the_section():
    [(_, section)] = pieces_of("## " + "long " * 50)
    assert len(section) == 120


def test_a_row_is_one_piece():
    assert (
        pieces_of("|A|B|\n|-|-|\n|Ask first. Then go.|Yes.|")[1][0] == "Ask first. Then go. | Yes."
    )
