// The Copy button beside a secret that is shown once.

document.addEventListener("click", async ({ target }) => {
  if (!target.matches("[data-copy]")) return;
  const secret = target.parentElement.querySelector(".secret");
  const outcome = target.parentElement.querySelector("[aria-live]");
  try {
    await navigator.clipboard.writeText(secret.textContent.trim());
    outcome.textContent = "✓ Copied";
  } catch {
    // Browsers keep the clipboard from a page that came by plain HTTP.
    getSelection().selectAllChildren(secret);
    outcome.textContent = "Selected. Press Ctrl+C or ⌘C.";
  }
});
