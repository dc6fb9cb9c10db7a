// Shortcuts of one character. Dictation and a stray touch press them too, so they can be switched
// off. The browser remembers that for every page.

const SETTING = "shortcuts";
const root = document.documentElement;

export const areOn = () => root.dataset.shortcuts !== "off";

// In lower case. On an Arabic or Russian layout, it is the Latin letter on the same key.
export function keyOf({ key, code }) {
  const isOtherScript = /^(?!\p{Script=Latin})\p{L}+$/u.test(key) && code.startsWith("Key");
  return (isOtherScript ? code.at(-1) : key).toLowerCase();
}

function apply(setting) {
  root.dataset.shortcuts = setting ?? "on";
  for (const box of document.querySelectorAll("[name=shortcuts]")) box.checked = areOn();
}

document.addEventListener("change", ({ target }) => {
  if (target.name !== "shortcuts") return;
  apply(target.checked ? "on" : "off");
  localStorage.setItem(SETTING, root.dataset.shortcuts);
});

try {
  apply(localStorage.getItem(SETTING));
  addEventListener("storage", () => apply(localStorage.getItem(SETTING)));
} catch {
  apply("on"); // The browser may refuse all storage.
}
