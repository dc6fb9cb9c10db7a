// Keeps the claim on screen with this reviewer, but not after they have walked away.

const RENEW_EVERY = 60_000;
const IDLE_AFTER = 15 * 60_000;

let lastActive = Date.now();
for (const type of ["keydown", "pointerdown", "wheel"]) {
  addEventListener(type, () => (lastActive = Date.now()), { passive: true });
}

setInterval(() => {
  const address = document.querySelector("#claim")?.dataset.renew;
  if (!address || Date.now() - lastActive > IDLE_AFTER) return;
  const headers = JSON.parse(document.body.getAttribute("hx-headers"));
  // A failure needs no message: the lease holds until someone else takes it, and saving checks that.
  fetch(address, { method: "POST", headers }).catch(() => {});
}, RENEW_EVERY);
