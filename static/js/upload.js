// The page for adding documents: taking files in, and keeping their previews up to date.

import { add, causeOf, isLitter, isSending } from "./upload-sending.js";

const REFRESH_MS = 600;

const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const [zone, chooser, staged] = [one("#drop"), one("#files"), one("#staged")];

// Taking files in

one("#choose").addEventListener("click", () => chooser.click());
one("#choose-folder").addEventListener("click", () => one("#folder").click());
zone.addEventListener("change", ({ target }) => {
  for (const file of target.files) {
    const folders = file.webkitRelativePath.split("/").slice(0, -1);
    if (!folders.slice(1).some(isLitter)) add(file, folders.at(-1));
  }
  target.value = "";
});

// The whole page takes a drop: a near miss would otherwise open the file in place of it.
const hasFiles = (event) => event.dataTransfer.types.includes("Files");
addEventListener("dragover", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  zone.classList.add("over");
});
addEventListener("dragleave", () => zone.classList.remove("over"));
addEventListener("drop", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  zone.classList.remove("over");
  for (const item of event.dataTransfer.items) {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) addFolder(entry);
    else if (item.kind === "file") add(item.getAsFile());
  }
});

function addFolder(folder, reader = folder.createReader()) {
  const failed = () => complain(`Not everything in ${folder.name} could be opened.`);
  reader.readEntries((entries) => {
    for (const entry of entries.filter(({ name }) => !isLitter(name))) {
      if (entry.isDirectory) addFolder(entry);
      else entry.file((file) => add(file, folder.name), failed);
    }
    if (entries.length) addFolder(folder, reader); // They come a hundred at a time.
  }, failed);
}

addEventListener("beforeunload", (event) => {
  if (isSending() || one(".editor:not([hidden])")) event.preventDefault();
});

// The previews

setInterval(() => {
  if (one("[data-staged], [data-reading]")) htmx.trigger("#refresh", "refresh");
}, REFRESH_MS);

staged.addEventListener("click", ({ target }) => {
  if (!target.dataset.opens) return;
  const editor = document.getElementById(target.dataset.opens);
  editor.hidden = !editor.hidden;
  target.ariaExpanded = String(!editor.hidden);
});

function complain(message, place = one("#problem")) {
  place.textContent = message;
  place.hidden = !message;
  if (message) place.scrollIntoView({ block: "nearest" });
}

one("#groups").addEventListener("change", () => complain(""));

addEventListener("htmx:configRequest", (event) => {
  const { elt, headers } = event.detail;
  if (elt.matches("[data-needs-groups]") && !one("#groups :checked")) {
    event.preventDefault();
    complain("Choose who may read the new documents first.");
    one("#groups input").focus();
  }
  const open = all(".editor:not([hidden])").filter((editor) => editor !== elt);
  headers["X-Editing"] = open.map((editor) => editor.dataset.file).join(" ");
});

addEventListener("htmx:beforeRequest", ({ detail: { elt, xhr, requestConfig } }) => {
  if (requestConfig.verb !== "post") return;
  const row = elt.closest(".staged")?.id.replace("file-", "");
  complain("");
  staged.ariaBusy = "true";
  xhr.addEventListener("loadend", () => {
    staged.ariaBusy = "false";
    if (xhr.status !== 200) complain(causeOf(xhr), elt.querySelector("[data-problem]") ?? undefined);
    else if (document.activeElement === document.body) {
      (document.getElementById(`change-${row}`) ?? staged).focus({ preventScroll: true });
    }
  });
});

staged.addEventListener("htmx:afterSwap", () => {
  for (const row of all("[data-staged]")) {
    if (document.getElementById(`file-${row.dataset.staged}`)) row.remove();
  }
  // The next batch must not inherit this one's readers unnoticed.
  if (!one(".staged.starts")) for (const box of all("#groups :checked")) box.checked = false;
  const news = one("[data-reading]") ? "" : one("[data-announce]")?.textContent;
  one("#announcer").textContent = news ?? "";
});
