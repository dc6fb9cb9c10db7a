// The review screen's keys and modes. A key only presses a button that is on screen.

import * as evidence from "./evidence.js";
import "./failing-words.js";
import "./lease.js";
import * as picker from "./picker.js";
import * as shortcuts from "./shortcuts.js";
import * as status from "./status.js";
import * as views from "./views.js";
import * as waiting from "./waiting.js";

const $ = (selector) => document.querySelector(selector);
const field = (name) => $("#claim").elements[name];
const reasons = () => [...document.querySelectorAll(".reasons input")];
const reason = () => $(".reasons :checked")?.value;
const mode = () => $("#claim")?.dataset.mode ?? "decide";
const isTyping = (target) => target.matches("textarea, input:not([type=radio], [type=checkbox])");
const isPrefilled = ({ value, dataset }) => value === (dataset.undone ?? $("#claim-text").textContent);
const isUntouched = (target) => isPrefilled(target) && target.selectionEnd - target.selectionStart === target.value.length;

// From a request until its reply has been painted. Keys pressed meanwhile are dropped, never
// queued: they would land on a claim that nobody has seen.
const isBusy = () => $("#desk").ariaBusy === "true";
let readyAt = 0;
let wasShortcut = false;

// A letter that is no shortcut means that someone is typing words with no field open. Until they
// pause, their next letters must not decide claims.
const TYPING_PAUSE = 800;
let strayAt = -Infinity;

function isStray(event) {
  const [key, { timeStamp }] = [shortcuts.keyOf(event), event];
  if (!shortcuts.areOn() || mode() !== "decide" || picker.isOpen() || key.length !== 1) return false;
  const attaches = /\d/.test(key) && $(`.likely [data-key="${key}"]`);
  const isControl = attaches || /[arnesuovc/?]/.test(key) || (key === " " && document.activeElement !== $("#claim"));
  if (isControl && timeStamp - strayAt > TYPING_PAUSE) return false;
  strayAt = timeStamp;
  return true;
}

const actions = {
  help: () => $("#help").showModal(),
  reject: () => setMode("reject"),
  escalate: () => setMode("escalate"),
  cancel: () => setMode("decide"),
  pick: picker.open,
  readOn: evidence.readOn,
  view: (button) => views.show(button.value, button.closest(".exhibit")),
  attach(button) {
    picker.choose(button.value);
    actions.picked();
  },
  unpick() {
    picker.clear();
    actions.picked();
  },
  picked() {
    picker.close();
    resume();
  },
};

function setMode(next) {
  $("#claim").dataset.mode = next;
  status.clearFailure();
  // Even with a reason chosen earlier, so that the digit after `r` is never typed as text.
  if (next !== "reject") resume();
  else if (reasons().length > 1) focus($(".reasons :checked") ?? reasons()[0]);
  else afterReasonChosen();
}

function resume() {
  if (mode() === "decide") focus($("[data-focus]"));
  else if (mode() === "escalate") focus(field("note"));
  else focus(reason() ? field("correction") : reasons()[0]);
}

function focus(element) {
  element.focus({ preventScroll: true });
  $("#claim")?.scrollIntoView({ block: "nearest" });
  if (!element.matches("textarea")) return;
  element.scrollIntoView({ block: "nearest" });
  // Typing replaces the claim or an undone correction, but continues the reviewer's unsaved words.
  element.setSelectionRange(isPrefilled(element) ? 0 : element.value.length, element.value.length);
}

function afterReasonChosen() {
  if (["wrong_citation", "answerable"].includes(reason()) && !picker.hasChosen()) picker.open();
  else resume();
}

function onKeyWhileDeciding(event) {
  const key = shortcuts.keyOf(event);
  if (key === "arrowdown" || key === "arrowup") {
    if (event.target.closest("#exhibits")) return;
    event.preventDefault();
    evidence.scrollBy(key === "arrowdown" ? 90 : -90);
  } else if (key.length === 1 && shortcuts.areOn()) {
    const button = $(`#desk [data-key="${CSS.escape(key)}"]`);
    const action = { "?": actions.help, "/": $("#claim") && actions.pick, o: views.togglePage, v: views.nextOfRevision }[key];
    if (!button?.offsetParent && !action) return;
    event.preventDefault();
    button ? button.click() : action();
  }
}

function onKeyInPanel(event) {
  const { key, target } = event;
  const takesShortcuts = mode() === "reject" && shortcuts.areOn();
  if (key === "Escape") {
    actions.cancel();
  } else if (key === "Enter" && !event.shiftKey && !target.matches("button, a, summary")) {
    event.preventDefault();
    if (mode() === "reject" && !reason()) focus(reasons()[0]);
    $(`#claim button[value="${mode()}"]`).click();
  } else if (takesShortcuts && key === "/" && (!isTyping(target) || isUntouched(target))) {
    event.preventDefault();
    picker.open();
  } else if (takesShortcuts && !isTyping(target)) {
    const numbered = /^[1-9]$/.test(key) && reasons()[key - 1];
    if (numbered) {
      event.preventDefault();
      numbered.checked = true;
      afterReasonChosen();
    } else if (/^\p{L}$/u.test(key)) {
      focus(field("correction")); // They forgot the reason. The letter follows the focus.
    }
  }
}

document.addEventListener("keydown", (event) => {
  const shortcutOfTheBrowser = event.metaKey || event.altKey || (event.ctrlKey && event.key !== "Enter");
  if (shortcutOfTheBrowser || event.isComposing || $("#help").open) return;
  const presses = event.key === "Enter" || (event.key === " " && !isTyping(event.target));
  if (event.repeat && !event.key.startsWith("Arrow")) {
    // A held shortcut acts once, and does not type into the field that it opened.
    if (presses || wasShortcut) event.preventDefault();
    return;
  }
  if (isStray(event) || isBusy() || event.timeStamp < readyAt) {
    if (presses) event.preventDefault();
  } else if (picker.isOpen() && !event.target.closest("[data-in=reject], [data-in=escalate]")) {
    if (picker.onKey(event)) {
      event.preventDefault();
      actions.picked();
    }
  } else if (mode() === "decide") {
    onKeyWhileDeciding(event);
  } else {
    onKeyInPanel(event);
  }
  wasShortcut = event.defaultPrevented;
});

// Capturing, to come before htmx. The second click of a double click would hit whatever the first
// one brought up, such as the next claim.
document.addEventListener(
  "click",
  (event) => {
    const control = event.target.closest("button, .button, .reasons label");
    if (!control) return;
    const isSecond = event.detail > 1 && !control.closest("#options, #below");
    if (control.closest("#desk") && (isBusy() || isSecond)) {
      event.preventDefault();
      event.stopPropagation();
    } else if (event.target.name === "reason") {
      if (event.detail) afterReasonChosen(); // Arrow keys click too, and only pass through.
    } else {
      actions[control.dataset.action]?.(control);
    }
  },
  true,
);

// Milliseconds. Painting "Saving…" any sooner would only delay the next claim.
const NOTICEABLE = 150;

const isAside = (detail) => detail.target.matches("#options, .prints");
const isSaving = (detail) => detail.requestConfig.verb === "post";

document.addEventListener("htmx:beforeRequest", ({ detail }) => {
  if (isAside(detail)) return;
  $("#desk").ariaBusy = "true";
  if (!isSaving(detail)) return;
  const sign = setTimeout(() => status.show("waiting", "Saving…", ""), NOTICEABLE);
  detail.xhr.addEventListener("loadend", () => clearTimeout(sign));
});

// A conflict may come with the claim as it is now, and with what was typed.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const isPage = detail.xhr.getResponseHeader("Content-Type")?.startsWith("text/html");
  if (detail.xhr.status === 409 && isPage) Object.assign(detail, { shouldSwap: true, isError: false });
});

for (const failure of ["htmx:responseError", "htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(failure, ({ detail }) => {
    status.showFailure(detail.xhr, { saving: isSaving(detail), sender: detail.elt });
    if (isAside(detail)) return;
    // Evidence that could not be shown must not be decided on.
    if (detail.target.id === "exhibits") picker.open();
    ready();
  });
}

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target.id === "desk") {
    status.announce();
    waiting.refresh();
    const { address } = target.dataset;
    if (address !== location.pathname + location.search) history.replaceState(null, "", address);
    arrive();
  } else if (target.id === "exhibits") {
    status.clearFailure();
    status.say(`Evidence: ${$("[data-evidence-summary]").textContent}`);
    evidence.reveal();
  } else {
    return;
  }
  $("#desk").ariaBusy = "true";
  requestAnimationFrame(ready);
});

function arrive() {
  $("#claim")?.scrollIntoView({ block: "center" });
  resume();
  evidence.reveal();
}

function ready() {
  readyAt = performance.now();
  $("#desk").ariaBusy = null;
}

arrive();
