"""What a reviewer sees, timed by the page's own clock in Chromium."""

import os
import shutil
import statistics
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from reviewer.review.models import Decision
from tests.benchmarks.scale.results import Figure, median_and_p95
from tests.benchmarks.scale.stage import PATIENCE, scaled

PRESSES, WARM_UP, COLD_LOADS = 100, 10, 5
READING_TIME = 400  # Milliseconds. Long enough for the page to fetch its count of waiting claims.
ONLY_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"

# Looks before each frame. A task that is queued from there runs once that frame is painted.
PAINTED = """(holds) => new Promise((resolve) => {
    const look = () => holds() ? setTimeout(() => resolve(performance.now())) : wait();
    const wait = () => requestAnimationFrame(look);
    wait();
})"""
AWAIT_NEXT_CLAIM = f"""() => {{
    const shown = () => document.querySelector("#claim").dataset.claimId, before = shown();
    window.waited = new Promise((resolve) => addEventListener("keydown", async (key) => {{
        resolve([await ({PAINTED})(() => shown() !== before) - key.timeStamp, shown()]);
    }}, {{capture: true, once: true}}));
}}"""


@contextmanager
def chromium():
    """Django refuses to query while this is open."""
    path = shutil.which(os.environ.get("CLAIMDESK_CHROMIUM") or "chromium")
    assert path, "Chromium is neither on PATH nor in CLAIMDESK_CHROMIUM"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[ONLY_LOOPBACK])


def new_page(browser, watch):
    """With an empty cache, signed in as `watch` is."""
    address = f"http://127.0.0.1:{watch.port}"
    window = browser.new_context(base_url=address, viewport={"width": 1280, "height": 720})
    window.set_default_timeout(1000 * PATIENCE)
    cookies = (each.split("=", 1) for each in watch.headers["Cookie"].split("; "))
    window.add_cookies([{"name": name, "value": value, "url": address} for name, value in cookies])
    return window.new_page()


def key_press(stage):
    count, results = scaled(PRESSES, stage.effort) + WARM_UP, []
    stage.queue_up("reviewer-3", count)
    watch, before = stage.pages("reviewer-3"), Decision.objects.count()
    with chromium() as browser:
        page = new_page(browser, watch)
        page.goto("/review/")
        for _ in range(count):
            page.wait_for_timeout(READING_TIME)
            page.wait_for_selector("#desk:not([aria-busy=true]) #claim")
            page.evaluate(AWAIT_NEXT_CLAIM)
            page.keyboard.press("a")
            results.append(page.evaluate("waited"))
    times, claims = zip(*results, strict=True)
    assert len(set(claims)) == count == Decision.objects.count() - before
    yield from median_and_p95("Key press to next claim painted", times[WARM_UP:], (45, None))


def cold_page(stage):
    stage.queue_up("reviewer-4", 1)
    yield from load_cold(stage.pages("reviewer-4"), "/review/", "#exhibits mark")


def load_cold(watch, path, highlight, *, blocked=()):
    """Until the highlighted span is painted and the page has loaded. Bytes count until all is."""
    with chromium() as browser:
        loads = [
            _load(new_page(browser, watch), path, highlight, blocked) for _ in range(COLD_LOADS + 1)
        ]
    milliseconds, sizes = zip(*loads[1:], strict=True)  # The first also starts the browser.
    note = f"median of {COLD_LOADS}"
    yield Figure("Review page, cold, transferred", statistics.median(sizes) / 1000, "KB", 150, note)
    yield Figure("Review page, cold, time", statistics.median(milliseconds), "ms", 300, note)


def _load(page, path, highlight, blocked):
    sizes, network = [], page.context.new_cdp_session(page)
    network.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    network.send("Network.enable")
    network.send("Network.setBlockedURLs", {"urls": list(blocked)})
    is_ready = f"() => document.readyState === 'complete' && document.querySelector({highlight!r})"
    page.add_init_script(f"({PAINTED})({is_ready}).then((at) => window.paintedAt = at)")
    page.goto(path)
    page.wait_for_selector(highlight)
    page.wait_for_load_state("networkidle")
    milliseconds = page.evaluate("paintedAt")
    page.context.close()
    return milliseconds, sum(sizes)
