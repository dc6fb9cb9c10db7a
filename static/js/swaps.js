// What a swap would lose: the focus, the words of a replaced status, and news of its failure.
// The review screen and the upload page look after these themselves.

const CONTROLS = "a[href], button, input, select, summary, textarea";
const news = document.querySelector("#swap-news");
const failure = document.querySelector("#swap-failure");

const statuses = () => [...document.querySelectorAll("main [role=status], main [role=alert]")];
const gist = (status) => status.textContent.replace(/[\d,\s]+/g, ""); // A count that rises is no news.
const likeness = (control) => [control.tagName, control.name, control.href, control.textContent].join();

let before;

document.addEventListener("htmx:beforeSwap", () => {
  before = { focused: document.activeElement, statuses: statuses() };
});

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (!before) return;
  if (!before.focused.isConnected && document.activeElement === document.body) refocus(before.focused, target);
  announce(before.statuses);
  before = null;
});

// htmx finds the focused control again only if it has an id.
function refocus(lost, arrived) {
  const controls = [...arrived.querySelectorAll(CONTROLS)];
  const heir = controls.find((control) => likeness(control) === likeness(lost)) ?? arrived;
  if (!heir.matches(CONTROLS)) heir.tabIndex = -1;
  heir.focus({ preventScroll: true });
}

// A screen reader speaks changes within a live region, but not one that arrives ready filled.
function announce(old) {
  const gone = old.filter((status) => !status.isConnected).map(gist);
  const arrived = statuses().filter((status) => !old.includes(status) && gist(status));
  const fresh = arrived.filter((status) => status.role === "status" && !gone.includes(gist(status)));
  if (fresh.length) news.textContent = fresh.map((status) => status.innerText).join(" ");
  else if (!arrived.length && gone.some(Boolean)) news.textContent = "The page has been updated.";
}

document.addEventListener("htmx:afterRequest", ({ detail: { successful } }) => {
  if (successful) failure.textContent = "";
});

for (const name of ["htmx:responseError", "htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(name, ({ detail: { xhr } }) => {
    const isRefusal = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
    const words = isRefusal ? xhr.responseText : "The server did not answer, so this page may be out of date.";
    if (failure.textContent !== words) failure.textContent = words;
  });
}
