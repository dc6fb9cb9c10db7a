// The reader: an outline that follows the scrolling, and a permanent link to any span.

import * as shortcuts from "./shortcuts.js";

const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const spans = () => all(".text [data-start]");
const spanAt = (start) => one(`.text [data-start="${start}"]`);
const topOfView = () => one(".tools").getBoundingClientRect().bottom + 30;
const firstInView = (top = topOfView()) =>
  spans().find((span) => span.getBoundingClientRect().bottom > top);

function inView(element) {
  const box = element?.getBoundingClientRect();
  return Boolean(box) && box.bottom > topOfView() && box.top < innerHeight;
}

function reveal(link) {
  const list = link?.parentElement;
  if (!list) return;
  // Not `scrollIntoView`, which would move the text too.
  const room = Math.min(list.clientHeight, innerHeight - list.getBoundingClientRect().top);
  const top = link.offsetTop - list.scrollTop;
  if (top < 0 || top + link.offsetHeight > room) list.scrollTop = link.offsetTop - room / 3;
}

function follow() {
  if (!one(".text")) return;
  const marked = all("mark").find(inView)?.closest("[data-start]");
  const here = marked ?? firstInView();
  if (here) setPlace(here, Boolean(marked));
}

function setPlace({ dataset: { start, page } }, isMarked) {
  const link = all(".outline a").findLast((each) => Number(each.dataset.at) <= Number(start));
  if (!link?.ariaCurrent) {
    one(".outline [aria-current]")?.removeAttribute("aria-current");
    link?.setAttribute("aria-current", "location");
    reveal(link);
  }
  if (!page) return;
  const [field, other] = [one(".tools [name=page]"), one("#other-view")];
  if (field !== document.activeElement) field.value = page;
  const address = new URL(other.href);
  if (isMarked) address.searchParams.delete("page");
  else address.searchParams.set("page", page);
  other.href = address;
}

async function choose(span) {
  if (one("#sheet.htmx-request")) return;
  const { start, end } = span.dataset;
  const link = `${location.pathname}?start=${start}&end=${end}`;
  const wasAt = span.getBoundingClientRect().top;
  const swap = { source: "#sheet", target: "#sheet", select: "#sheet", swap: "outerHTML" };
  await htmx.ajax("GET", `${link}&at=${one(".text").dataset.at}`, swap).catch(() => {});
  if (span.isConnected) return location.assign(link); // It failed: let the whole page say why.
  history.replaceState(null, "", link);
  // Governing text may have come or gone above it.
  scrollBy(0, spanAt(start).getBoundingClientRect().top - wasAt);
  focus(spanAt(start), { preventScroll: true });
  follow();
}

function focus(span, options) {
  if (!span) return;
  if (!span.hasAttribute("tabindex")) span.tabIndex = -1;
  span.focus(options);
}

function move(step) {
  const list = spans();
  const index = list.indexOf(document.activeElement);
  if (index < 0) focus(all("mark").find(inView)?.closest("[data-start]") ?? firstInView());
  else focus(list[index + step] ?? one(step > 0 ? "#end" : ".text > .button:first-child"));
}

async function copy() {
  const link = one("#permalink")?.href;
  if (!link) return;
  try {
    await navigator.clipboard.writeText(link);
    one("#copy span").textContent = "Copied";
  } catch {
    prompt("Copy this link", link); // Without HTTPS there is no clipboard.
  }
}

const KEYS = {
  j: () => one(".text") && move(1),
  k: () => one(".text") && move(-1),
  c: copy,
  o: () => one("#other-view")?.click(),
  "/": () => one(".guide [name=q]")?.select(),
  ArrowLeft: () => one("[rel=prev]")?.click(),
  ArrowRight: () => one("[rel=next]")?.click(),
};

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches("input:not([type=checkbox])")) return;
  if (key === "Enter" && target.matches("[data-start]")) return choose(target);
  // Without J and K, it is Tab that goes from sentence to sentence.
  if (key === "Tab") for (const span of spans()) span.tabIndex = shortcuts.areOn() ? -1 : 0;
  if (key.length === 1 && !shortcuts.areOn()) return;
  const action = KEYS[key.length === 1 ? shortcuts.keyOf(event) : key];
  if (key === "/") event.preventDefault();
  action?.();
});

document.addEventListener("click", (event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  const span = event.target.closest(".text [data-start]");
  const heading = spanAt(event.target.closest(".outline a")?.dataset.at);
  if (event.target.closest("#copy")) copy();
  // The click that ends a selection is not a choice.
  else if (span && getSelection().isCollapsed) choose(span);
  else if (heading) {
    event.preventDefault();
    heading.scrollIntoView();
    focus(heading, { preventScroll: true });
    history.replaceState(null, "", `?at=${heading.dataset.start}`);
    requestAnimationFrame(() => setPlace(heading, false));
  }
});

addEventListener("scroll", follow, { passive: true });

function arrive() {
  const passage = one("mark, .printed path");
  const [, cameFrom] = location.hash.split("#before-");
  if (cameFrom) {
    const last = spans().findLast((span) => Number(span.dataset.start) < Number(cameFrom));
    last?.scrollIntoView({ block: "end" });
  } else if (passage && passage.getBoundingClientRect().top > innerHeight * 0.6) {
    scrollBy(0, passage.getBoundingClientRect().top - innerHeight * 0.35);
  }
  all(".guide [aria-current]").forEach(reveal);
}

arrive();
// Only the picture itself says how tall its page is.
one(".printed img")?.addEventListener("load", arrive);
