"""From a page's characters to its lines of words, in the order that the file draws them."""

import re
from collections.abc import Iterator

from spans.extraction.pdf.characters import ERASED, Characters
from spans.extraction.pdf.lines import RIGHT_TO_LEFT, Draft, Word

# pdfium gives a line-end hyphen as one of two special codes, and no line break after it.
_HYPHENS = "\x02\ufffe"
_UNSPACED = "\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"  # Chinese and Japanese: a box for each.
_RTL = RIGHT_TO_LEFT.pattern[1:-1]
_WORD = re.compile(
    rf"(?:[^\s\x00{ERASED}{_HYPHENS}{_UNSPACED}{_RTL}]{{1,200}}|[{_RTL}]{{1,200}})[{_HYPHENS}]?"
    rf"|[^\s\x00{ERASED}]"
)
_MARK = r"(?:\d{1,3}|[*†‡]{1,3})"
_MAY_HOLD_MARK = re.compile(rf"^{_MARK}|[\d*†‡]\W{{0,2}}$")
_WHOLE_MARK = re.compile(_MARK)
_ALEF_LAM = re.compile("[\u0622\u0623\u0625\u0627]\u0644")
_CONTROL = re.compile(r"[\x00-\x1f]")


def drafts_of(characters: Characters) -> list[Draft]:
    return [_draft(characters, line) for line in _lines(characters)]


def storable(text: str) -> str:
    """Pair up surrogates, and show what has no character as the replacement character."""
    text = _CONTROL.sub("\ufffd", re.sub(f"[{_HYPHENS}]", "-", text))
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _lines(characters: Characters) -> Iterator[list[tuple[int, Word]]]:
    """Each word comes with the index of its first character."""
    text = _with_ligatures_in_order(characters)
    line: list[tuple[int, Word]] = []
    previous_end = 0
    for start, end in _ranges(characters, text):
        spaced = bool(text[previous_end:start].strip(ERASED)) or (
            text[start] > "\u058f" and _follows_latin_word(text, start)
        )
        word = _word(characters, text[start:end], start, end, spaced)
        if _is_stack(characters, word, start, end):
            if line:
                yield line
            yield from ([(at, _word(characters, text[at], at, at + 1))] for at in range(start, end))
            line = []
            continue
        if line and (
            _breaks_line(line[-1][1], text[previous_end - 1 : start], word)
            or (word.top != line[-1][1].top and _turns(characters, line[-1][0], start))
        ):
            yield line
            line = []
        line.append((start, word))
        previous_end = end
    if line:
        yield line


def _with_ligatures_in_order(characters: Characters) -> str:
    """pdfium reverses Arabic letter by letter, even the two that share the lam-alef ligature."""

    def in_order(pair: re.Match[str]) -> str:
        is_ligature = characters.box(pair.start()) == characters.box(pair.start() + 1)
        return pair[0][::-1] if is_ligature else pair[0]

    return _ALEF_LAM.sub(in_order, characters.text)


def _follows_latin_word(text: str, at: int) -> bool:
    """The space at a change of direction tends to land on the wrong side of the word."""
    before = text[at - 1 : at]
    is_rtl_letter = text[at].isalpha() and bool(RIGHT_TO_LEFT.match(text, at))
    return is_rtl_letter and before.isascii() and before.isalpha()


def _ranges(characters: Characters, text: str) -> Iterator[tuple[int, int]]:
    """A raised number is a word of its own, or $500 with footnote 1 would read as $5001."""
    for found in _WORD.finditer(text):
        start, end = found.span()
        if not found[0].isalpha() and _MAY_HOLD_MARK.search(found[0]):
            for step in list(_steps(characters, start, end)):
                yield start, step
                start = step
        yield start, end


def _steps(characters: Characters, start: int, end: int) -> Iterator[int]:
    """Where the type changes size within a word."""
    _, top, _, bottom = characters.box(start)
    for at in range(start + 1, end):
        _, next_top, _, next_bottom = characters.box(at)
        moves = abs(next_bottom - bottom) > 0.12 * (bottom - top)
        if moves and characters.size(at) != characters.size(at - 1):
            yield at
        top, bottom = next_top, next_bottom


def _word(characters: Characters, text: str, start: int, end: int, spaced: bool = True) -> Word:
    left, top, right, bottom = characters.box(start)
    if end - start > 1:
        x0, y0, x1, y1 = characters.box(end - 1)
        left, right = (left if left < x0 else x0), (right if right > x1 else x1)
        top, bottom = (top if top < y0 else y0), (bottom if bottom > y1 else y1)
    return Word(text if text.isprintable() else storable(text), left, top, right, bottom, spaced)


def _is_stack(characters: Characters, word: Word, start: int, end: int) -> bool:
    """pdfium takes a table's column of 1, 2 and 3 for vertical writing, and gives "123"."""
    if word.bottom - word.top < 2 * (word.right - word.left) or not word.text.isascii():
        return False
    _, top, _, bottom = characters.box(start)
    return characters.box(end - 1)[1] > (top + bottom) / 2 and characters.is_upright(start)


def _turns(characters: Characters, previous: int, index: int) -> bool:
    """pdfium may run a sideways stamp into the line that it is level with."""
    return characters.is_upright(previous) != characters.is_upright(index)


def _breaks_line(previous: Word, between: str, word: Word) -> bool:
    """`between` starts with the last character of the previous word."""
    hinted = "\n" in between or between[0] in _HYPHENS
    if not hinted and word.top == previous.top:
        return False
    height = min(previous.bottom - previous.top, word.bottom - word.top)
    level = min(previous.bottom, word.bottom) - max(previous.top, word.top) > 0.4 * height
    if hinted:
        return not (level and word.left > previous.left)  # pdfium also breaks at superscripts.
    sideways = word.left < previous.right and previous.left < word.right
    return not level and not sideways


def _draft(characters: Characters, line: list[tuple[int, Word]]) -> Draft:
    # The first word may be a bullet or a number, in a font of its own.
    body = line[1:] if len(line) > 1 and len(line[0][1].text) < 3 else line
    samples = {body[0][0], body[len(body) // 2][0], body[-1][0]}
    size = max(map(characters.size, samples))
    words = [word for _, word in line]
    for index, (start, word) in enumerate(line):
        if len(word.text) <= 3 and _WHOLE_MARK.fullmatch(word.text) and len(line) > 1:
            beside = words[index - 1 if index else 1]
            if beside.bottom - word.bottom > 0.12 * size and characters.size(start) < 0.9 * size:
                words[index] = word._replace(raised=True)
    bold = all(map(characters.is_bold, samples))
    return Draft(words, size, bold, all(map(characters.is_italic, samples)))
