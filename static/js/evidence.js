// Bringing each highlight into view, and saying so when one lies below the fold.

const SURROUNDINGS = 110; // Pixels of text around a highlight that a stacked citation keeps.

const $ = (selector) => document.querySelector(selector);
const box = (element) => element.getBoundingClientRect();
const exhibits = () => [...document.querySelectorAll(".exhibit")];
const paneOf = (exhibit) => exhibit.querySelector("[data-view]:not([hidden])");

function highlight(exhibit) {
  const marks = [...paneOf(exhibit).querySelectorAll("mark, path")];
  const parts = marks.length ? marks : [paneOf(exhibit)];
  const [top, bottom] = [box(parts[0]).top, box(parts.at(-1)).bottom];
  return { top, bottom, height: bottom - top };
}

// Cited words are never hidden in a pane within the stack: the stack scrolls instead.
function makeRoom(exhibit) {
  const text = Math.min(highlight(exhibit).height + SURROUNDINGS, paneOf(exhibit).scrollHeight);
  exhibit.style.minHeight = `${box(exhibit.querySelector(".head")).height + text + 1}px`;
}

export function centre(exhibit) {
  const pane = paneOf(exhibit);
  const [view, marked] = [box(pane), highlight(exhibit)];
  const suggestion = pane.querySelector("mark u:not(.hinted)");
  const { top, height } = suggestion && marked.height > view.height ? box(suggestion) : marked;
  // A little above the middle: exceptions tend to follow a rule.
  pane.scrollTop += top - view.top - Math.max((view.height - height) * 0.4, 8);
}

export function reveal() {
  if (exhibits().length > 1) exhibits().forEach(makeRoom);
  exhibits().forEach(centre);
  $("#exhibits")?.scrollTo(0, 0);
  announceFold();
}

const isCutOff = (exhibit) =>
  Math.min(highlight(exhibit).bottom, box(exhibit).bottom + 2) > box($("#exhibits")).bottom + 1;
const isAhead = (exhibit, index) => index > 0 && box(exhibit).top > box($("#exhibits")).top + 1;
const below = () => exhibits().filter(isAhead).filter(isCutOff);

// An exception that follows a long paragraph must not go unnoticed either.
function governingBelow() {
  const boxes = document.querySelectorAll("#exhibits [data-view]:not([hidden]) .distant");
  const fold = (each) => Math.min(box(each.closest("[data-view]")).bottom, box($("#exhibits")).bottom);
  return [...boxes].find((each) => box(each).bottom > fold(each) + 1);
}

function announceFold() {
  const [sign, count] = [$("#below"), below().length];
  if (!sign) return;
  const isCited = exhibits().some(isCutOff);
  const isAllSeen = !isCited && !governingBelow();
  if (isAllSeen && document.activeElement === sign) paneOf(exhibits().at(-1)).focus({ preventScroll: true });
  sign.hidden = isAllSeen;
  if (isAllSeen) return;
  if (count) sign.textContent = `↓ ${count} more citation${count > 1 ? "s" : ""} below`;
  else sign.textContent = isCited ? "↓ This citation continues below" : "↓ More that governs it is below";
}

export function scrollBy(pixels) {
  const stack = $("#exhibits");
  const overflows = stack && stack.scrollHeight > stack.clientHeight + 1;
  const panes = document.querySelectorAll("#exhibits :is([data-view], .likely):not([hidden])");
  for (const pane of overflows ? [stack] : panes) pane.scrollBy(0, pixels);
}

// To the next citation, but never past words that have not been in view.
export function readOn() {
  const view = box($("#exhibits"));
  const next = exhibits().find(isCutOff);
  if (next) scrollBy(below().includes(next) ? box(next).top - view.top : view.height * 0.7);
  else governingBelow()?.scrollIntoView({ block: "nearest" });
}

addEventListener("resize", reveal);
addEventListener("scroll", announceFold, { capture: true, passive: true });
