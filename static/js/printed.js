// Switching the evidence between its text and the page as printed.

export function show(view, exhibits = document.querySelectorAll(".exhibit:has(.prints)")) {
  for (const exhibit of exhibits) {
    const prints = exhibit.querySelector(".prints");
    prints.hidden = view !== "page";
    exhibit.querySelector(".text").hidden = view === "page";
    for (const button of exhibit.querySelectorAll(".toggle button")) {
      button.ariaPressed = button.value === view;
    }
    if (view === "page" && !prints.querySelector("img")) htmx.trigger(prints, "show");
  }
}

export const toggle = () => show(document.querySelector(".prints:not([hidden])") ? "text" : "page");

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
