// A model may take a minute. Say that it is working, and do not let the question go twice.

const form = document.querySelector("#ask");
const button = form.querySelector("button");
const status = form.querySelector("[data-working]");
const elapsed = form.querySelector("[data-elapsed]");

let clock;

form.addEventListener("submit", () => {
  const start = Date.now();
  button.disabled = true;
  status.textContent = status.dataset.working;
  clock = setInterval(() => {
    elapsed.textContent = `${Math.round((Date.now() - start) / 1000)} s`;
  }, 1000);
});

form.elements.question.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) button.click();
});

// The browser's Back button may bring the page back just as it was left.
addEventListener("pageshow", () => {
  clearInterval(clock);
  button.disabled = false;
  status.textContent = elapsed.textContent = "";
});
