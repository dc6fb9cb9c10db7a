"""Footnote marks, written as `[1]` in both the sentence and the note."""

from spans.extraction.pdf.lines import Draft, Word


def link_footnotes(page: list[Draft]) -> None:
    """A raised number is a mark only if a note on its page opens with it. Else it is a power."""
    marked = {word.text: draft for draft in page for word in draft.words[1:] if word.raised}
    notes = [draft for draft in page if _opens_note(draft, marked.get(draft.words[0].text))]
    # Where notes open with raised numbers, a line that opens with a plain one has only wrapped.
    notes = [note for note in notes if note.words[0].raised] or notes
    labels = {note.words[0].text for note in notes}
    for draft in page if marked else ():
        for index, word in enumerate(draft.words):
            if index and word.raised:
                draft.words[index] = _as_mark(word, draft.words[index - 1], labels)
    for note in notes:
        note.opens_footnote = True
        label, first = note.words[:2]
        note.words[:2] = label._replace(text=f"[{label.text}]"), first._replace(spaced=True)


def _opens_note(draft: Draft, marked: Draft | None) -> bool:
    if marked is None or marked is draft or len(draft.words) < 2:
        return False
    is_small_print = draft.size < 0.95 * marked.size and draft.top > marked.top
    return draft.words[0].raised or (is_small_print and not draft.words[1].text[0].islower())


def _as_mark(word: Word, before: Word, labels: set[str]) -> Word:
    if word.text in labels:
        return word._replace(text=f"[{word.text}]", spaced=False)
    if word.text.isdigit() and before.text.rstrip(".,")[-1:].isdigit():
        return word._replace(text=f"^{word.text}", spaced=False)
    return word
