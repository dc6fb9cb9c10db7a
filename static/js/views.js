// Switching the evidence between its text, its changes, and the page as printed.

import * as evidence from "./evidence.js";
import * as status from "./status.js";

const REVISION = ["changes", "text", "now"];
const all = (selector) => [...document.querySelectorAll(selector)];

export function show(view, exhibit) {
  const hadFocus = exhibit.querySelector("[data-view]:focus-within");
  for (const pane of exhibit.querySelectorAll("[data-view]")) pane.hidden = pane.dataset.view !== view;
  for (const button of exhibit.querySelectorAll(".toggle button")) {
    button.ariaPressed = button.value === view;
  }
  const shown = exhibit.querySelector("[data-view]:not([hidden])");
  if (hadFocus) shown.focus({ preventScroll: true });
  else status.say(shown.ariaLabel);
  if (view !== "page") evidence.centre(exhibit);
  else if (!exhibit.querySelector(".prints img")) htmx.trigger(exhibit.querySelector(".prints"), "show");
}

export function togglePage() {
  const isOpen = document.querySelector(".prints:not([hidden])");
  for (const exhibit of all(".exhibit:has(.prints)")) {
    show(isOpen ? exhibit.querySelector("[data-view]").dataset.view : "page", exhibit);
  }
}

export function nextOfRevision() {
  const revised = all(".exhibit:has([data-view=changes])");
  const shown = revised[0]?.querySelector("[data-view]:not([hidden])").dataset.view;
  for (const exhibit of revised) show(REVISION[(REVISION.indexOf(shown) + 1) % REVISION.length], exhibit);
}

function centre(prints) {
  const first = prints.querySelector("path")?.getBoundingClientRect();
  const view = prints.getBoundingClientRect();
  if (first) prints.scrollTop += first.top - view.top - view.height * 0.3;
}

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (!target.matches(".prints")) return;
  centre(target);
  // Only the picture itself says how tall its page is.
  for (const picture of target.querySelectorAll("img")) picture.onload = () => centre(target);
});
