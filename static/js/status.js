// The line that says saved or not saved. Only the server ever says "saved".

const part = (name) => document.querySelector(`#status [data-${name}]`);

export function show(tone, badge, message) {
  document.querySelector("#status").dataset.tone = tone;
  part("badge").className = `badge ${tone}`;
  part("badge").textContent = badge;
  part("message").textContent = message;
  part("move-on").hidden = true;
  if (tone) announce();
}

export function announce() {
  const words = `${part("badge").textContent} ${part("message").textContent}`;
  say(words.trim(), { interrupts: document.querySelector("#status").dataset.tone === "bad" });
}

// Only a failure cuts the reading of a claim short. As a new element, a repeat is spoken too.
export function say(words, { interrupts = false } = {}) {
  const line = Object.assign(document.createElement("span"), { textContent: words });
  document.querySelector(interrupts ? "#announcer" : "#alarm").replaceChildren();
  document.querySelector(interrupts ? "#alarm" : "#announcer").replaceChildren(line);
}

export function showFailure(xhr, { saving, sender }) {
  // Unless only the form was at fault, the last decision may no longer be the one that Undo names.
  if (sender === part("undo")) sender.dataset.undo = "again";
  else if (saving && xhr.status !== 422) part("undo")?.remove();

  const refused = (xhr.status < 500 || xhr.status === 503) && xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  if (refused) {
    show("bad", saving ? "✕ Not saved" : "✕ Failed", xhr.responseText);
    part("move-on").hidden = ![404, 409].includes(xhr.status);
  } else if (saving) {
    show("bad", "✕ Not saved", "The server did not confirm this. Send it again: it cannot count twice.");
  } else {
    show("bad", "✕ Failed", "The server did not answer. Try again.");
  }
}

export function clearFailure() {
  if (document.querySelector("#status").dataset.tone === "bad") show("", "", "");
}
