// Choosing other evidence. What is ticked is kept in the claim's form, so it outlasts a search.

import * as shortcuts from "./shortcuts.js";
import * as status from "./status.js";

const $ = (selector) => document.querySelector(selector);
const chosen = () => [...document.querySelectorAll("#chosen input")];
const boxes = () => [...document.querySelectorAll("#options input")];
const sentences = (count) => `${count} sentence${count > 1 ? "s" : ""}`;

// The list is inert until it answers what is in the search field. A key that would enter it waits.
let enterWhenListed = false;
let pause;

export const isOpen = () => $("#picker")?.hidden === false;
export const hasChosen = () => chosen().length > 0;

export function open() {
  $("#picker").hidden = false;
  $("#exhibits").hidden = true;
  // On a tablet, the keyboard would rise over the sentences.
  enterWhenListed = matchMedia("(pointer: coarse)").matches;
  if (!enterWhenListed) $("#search").focus();
  else if (!$("#options").inert) startingBox()?.focus();
  if ($("#options").inert) look();
}

function look() {
  clearTimeout(pause);
  $("#search")?.dispatchEvent(new Event("look"));
}

export function close() {
  $("#picker").hidden = true;
  $("#exhibits").hidden = false;
  htmx.trigger("#exhibits", "refresh");
}

export function clear() {
  for (const input of chosen()) input.remove();
  showChosen();
}

export function choose(value) {
  const fields = { type: "hidden", name: "evidence", value };
  $("#chosen").append(Object.assign(document.createElement("input"), fields));
  showChosen();
}

// Returns true when the key finishes the choosing.
export function onKey(event) {
  const { key, target } = event;
  const index = boxes().indexOf(target);
  if (target === $("#search") && (key === "ArrowDown" || key === "Enter")) {
    event.preventDefault();
    enterWhenListed = $("#options").inert;
    if (!enterWhenListed) startingBox()?.focus();
    else if (key === "Enter") look();
  } else if (key === "ArrowDown" || key === "ArrowUp") {
    event.preventDefault();
    const next = index < 0 ? startingBox() : boxes()[index + (key === "ArrowDown" ? 1 : -1)];
    (next ?? (key === "ArrowUp" ? $("#search") : target)).focus();
  } else if (key === "/" && shortcuts.areOn() && target !== $("#search")) {
    event.preventDefault();
    $("#search").select();
  } else if (key === "Enter" && index >= 0) {
    if (!hasChosen()) target.click();
    return true;
  }
  return key === "Escape";
}

const startingBox = () => $("#options [data-start-here]") ?? boxes()[0];

function showChosen() {
  const values = new Set(chosen().map((input) => input.value));
  for (const box of boxes()) box.checked = values.has(box.value);
  const summary = values.size ? sentences(values.size) : "as shown";
  for (const each of document.querySelectorAll("[data-evidence-summary]")) each.textContent = summary;
}

document.addEventListener("input", ({ target }) => {
  if (target.id !== "search") return;
  htmx.trigger("#picker", "htmx:abort");
  $("#options").inert = true;
  enterWhenListed = false;
  clearTimeout(pause);
  pause = setTimeout(look, 150);
});

document.addEventListener("change", ({ target }) => {
  if (!target.matches("#options input")) return;
  chosen().find((input) => input.value === target.value)?.remove();
  if (target.checked) choose(target.value);
  else showChosen();
});

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target.id !== "options") return;
  target.inert = false;
  status.clearFailure();
  status.say(boxes().length ? `${sentences(boxes().length)} to choose from` : "Nothing found");
  showChosen();
  target.scrollTop = 0;
  $("#options [data-start-here]")?.scrollIntoView({ block: "center" });
  if (enterWhenListed || document.activeElement === document.body) startingBox()?.focus();
  enterWhenListed = false;
});
