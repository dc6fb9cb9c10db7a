// The review screen's keys and modes. A key only presses a button that is on screen.

import * as evidence from "./evidence.js";
import "./lease.js";
import * as picker from "./picker.js";
import * as status from "./status.js";

const $ = (selector) => document.querySelector(selector);
const field = (name) => $("#claim").elements[name];
const mode = () => $("#claim")?.dataset.mode ?? "decide";
const isTyping = (target) => target.matches("textarea, input:not([type=radio], [type=checkbox])");

// From a request until its reply has been painted. Keys pressed meanwhile are dropped, never
// queued: they would land on a claim that nobody has seen.
let busy = false;
let readyAt = 0;

const actions = {
  help: () => $("#help").showModal(),
  reject: () => setMode("reject"),
  escalate: () => setMode("escalate"),
  cancel: () => setMode("decide"),
  pick: picker.open,
  unpick: picker.clear,
  picked() {
    picker.close();
    focusMode();
  },
};

function setMode(next) {
  $("#claim").dataset.mode = next;
  status.clearFailure();
  focusMode();
}

function focusMode() {
  if (mode() === "escalate") field("note").focus();
  else if (mode() === "decide") $("[data-focus]").focus({ preventScroll: true });
  else if (field("reason").value) focusCorrection();
  else field("reason")[0].focus();
  $("#claim")?.scrollIntoView({ block: "nearest" });
}

function focusCorrection() {
  const correction = field("correction");
  correction.focus();
  if (correction.value === correction.defaultValue) correction.select();
}

function afterReasonChosen() {
  if (field("reason").value === "wrong_citation" && !picker.hasChosen()) picker.open();
  else focusCorrection();
}

function onKeyWhileDeciding(event) {
  const key = event.key.toLowerCase();
  if (key === "arrowdown" || key === "arrowup") {
    if (event.target.closest("#exhibits")) return;
    event.preventDefault();
    evidence.scroll(key === "arrowdown" ? 1 : -1);
  } else if (key.length === 1) {
    const button = $(`#desk [data-key="${CSS.escape(key)}"]`);
    const action = { "?": actions.help, "/": $("#claim") && actions.pick }[key];
    if (!button && !action) return;
    event.preventDefault();
    if (!event.repeat) button ? button.click() : action();
  }
}

function onKeyInPanel(event) {
  const { key, target } = event;
  if (key === "Escape") {
    actions.cancel();
  } else if (key === "Enter" && !event.shiftKey && !target.matches("button, a, summary")) {
    event.preventDefault();
    $(`#claim button[value="${mode()}"]`).click();
  } else if (mode() === "reject" && !isTyping(target)) {
    const reason = /^[1-9]$/.test(key) && field("reason")[key - 1];
    if (!reason && key !== "/") return;
    event.preventDefault();
    if (!reason) return picker.open();
    reason.checked = true;
    afterReasonChosen();
  }
}

document.addEventListener("keydown", (event) => {
  const shortcutOfTheBrowser = event.metaKey || event.altKey || (event.ctrlKey && event.key !== "Enter");
  if (shortcutOfTheBrowser || event.isComposing || $("#help").open) return;
  const presses = event.key === "Enter" || (event.key === " " && !isTyping(event.target));
  if (busy || event.timeStamp < readyAt || (event.repeat && presses)) {
    if (presses) event.preventDefault();
  } else if (picker.isOpen()) {
    if (picker.onKey(event)) {
      event.preventDefault();
      actions.picked();
    }
  } else if (mode() === "decide") {
    onKeyWhileDeciding(event);
  } else {
    onKeyInPanel(event);
  }
});

// Capturing, to come before htmx. The second click of a double click could hit the next claim.
document.addEventListener(
  "click",
  (event) => {
    const button = event.target.closest("button");
    if (button?.closest("#desk") && (busy || event.detail > 1)) {
      event.preventDefault();
      event.stopPropagation();
    } else if (button) {
      actions[button.dataset.action]?.();
    }
  },
  true,
);

document.addEventListener("pointerup", ({ target }) => {
  if (mode() !== "reject") return;
  // After the click that follows has ticked the reason.
  if (target.closest(".reasons label")) setTimeout(afterReasonChosen);
  const words = target.closest("#claim-text") && getSelection().toString().trim();
  if (words) {
    field("failing_words").value = words;
    field("failing_words").closest("details").open = true;
  }
});

const isSaving = (detail) => detail.requestConfig.verb === "post";

document.addEventListener("htmx:beforeRequest", ({ detail }) => {
  if (detail.target.id === "options") return;
  busy = true;
  $("#desk").ariaBusy = "true";
  if (isSaving(detail)) status.show("", "Saving…", "");
});

// A conflict may come with the claim as it is now, and with what was typed.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const isPage = detail.xhr.getResponseHeader("Content-Type")?.startsWith("text/html");
  if (detail.xhr.status === 409 && isPage) Object.assign(detail, { shouldSwap: true, isError: false });
});

for (const failure of ["htmx:responseError", "htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(failure, ({ detail }) => {
    status.showFailure(detail.xhr, { saving: isSaving(detail) });
    // Evidence that could not be shown must not be decided on.
    if (detail.target.id === "exhibits") picker.open();
    ready();
  });
}

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target.id === "desk") {
    status.announce();
    history.replaceState(null, "", target.dataset.address);
    arrive();
  } else if (target.id === "exhibits") {
    status.clearFailure();
    evidence.reveal();
  } else {
    return;
  }
  requestAnimationFrame(ready);
});

function arrive() {
  $("#claim")?.scrollIntoView({ block: "center" });
  focusMode();
  evidence.reveal();
}

function ready() {
  busy = false;
  readyAt = performance.now();
  $("#desk").ariaBusy = null;
}

arrive();
