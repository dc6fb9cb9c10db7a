// While rejecting, words that are selected in the claim are marked as the ones that fail.

// A finger or a mouse seldom stops at the edge of a word, and half a word is refused.
function wholeWords(range, claim) {
  const before = new Range();
  before.setStart(claim, 0);
  before.setEnd(range.startContainer, range.startOffset);
  const start = before.toString().length;
  const words = new Intl.Segmenter(undefined, { granularity: "word" }).segment(claim.textContent);
  const last = words.containing(start + range.toString().length - 1);
  return claim.textContent.slice(words.containing(start).index, last.index + last.segment.length).trim();
}

document.addEventListener("selectionchange", () => {
  const claim = document.querySelector("[data-mode=reject] #claim-text");
  const range = claim && getSelection().rangeCount && getSelection().getRangeAt(0);
  if (!range || !claim.contains(range.commonAncestorContainer) || !range.toString().trim()) return;
  const field = claim.closest("form").elements.failing_words;
  field.value = wholeWords(range, claim);
  field.closest("details").open = true;
});
