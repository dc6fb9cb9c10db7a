// The count of waiting claims is fetched apart, so that it never delays the next claim.

const AFTER_A_PAUSE = 250;

let timer;

export function refresh() {
  clearTimeout(timer);
  timer = setTimeout(async () => {
    const badge = document.querySelector("#waiting");
    const reply = await fetch(badge.dataset.source, { redirect: "manual" }).catch(() => null);
    if (reply?.ok) badge.textContent = await reply.text();
  }, AFTER_A_PAUSE);
}
