"""The star map of a large space in Chromium without a GPU, beside that of a small one."""

import statistics
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

import httpx
from playwright.sync_api import Browser, Page

from benchmarks.figures import Figure, percentile
from benchmarks.processes import serving
from benchmarks.stream import Stream
from infra.browser import chromium
from nucleate import Memory

SMALL, LARGE = 1_000, 100_000
BATCH_EVENTS = 1000
SPACE = "space-0"
WIDTH, HEIGHT = 1440, 900
OPENINGS = 5
ZOOM_PRESSES = 3
SETTLE_MS = 2000
PANNED_FRAMES = 240

FETCHED = """() => performance.getEntriesByType("resource")
    .filter((each) => each.name.includes("/v1/")).reduce((sum, each) => sum + each.decodedBodySize, 0)"""

DRAG = """async (frames) => {
    const [surface, times] = [document.querySelector(".surface"), []];
    const send = (type, frame) => surface.dispatchEvent(new MouseEvent(type, {
        bubbles: true, view: window,
        clientX: 600 + 300 * Math.cos(frame / 30), clientY: 450 + 300 * Math.sin(frame / 30),
    }));
    send("mousedown", 0);
    for (let frame = 0; frame <= frames; frame++) {
        send("mousemove", frame);
        times.push(await new Promise(requestAnimationFrame));
    }
    send("mouseup", frames);
    return times.slice(1).map((time, frame) => time - times[frame]);
}"""
"""In the page, so that the frames do not wait for the driver."""


class Timing(NamedTuple):
    cold_seconds: float
    seconds: float
    kilobytes: float
    whole_rate: float
    close_rate: float
    slow_frame_ms: float


ROWS = (
    ("drawn, first after the server starts", "s"),
    ("drawn in a new browser, median", "s"),
    ("data fetched for the whole", "KB"),
    ("panning the whole", "frames/s"),
    ("panning inside a galaxy", "frames/s"),
    ("panning, p95 frame", "ms"),
)


def measure(stream: Stream) -> Iterator[Figure]:
    timings = []
    for size in (LARGE, SMALL):
        with TemporaryDirectory() as folder:
            events = stream.events(size, spaces=1)
            with Memory(folder) as memory:
                while call := list(islice(events, BATCH_EVENTS)):
                    memory.publish(call)
            timings.append(_timed(Path(folder)))
    for (name, unit), large, small in zip(ROWS, *timings, strict=True):
        yield Figure(f"star map of {LARGE:,} events, {name}", unit, large, small, f"{SMALL:,} events")


def _timed(folder: Path) -> Timing:
    with chromium() as browser, serving(folder) as (url, _):
        httpx.get(f"{url}/healthz", timeout=None, trust_env=False)
        seconds = []
        for _ in range(OPENINGS):
            with _opened(browser, url) as (_, taken):
                seconds.append(taken)
        with _opened(browser, url) as (page, _):
            page.wait_for_timeout(SETTLE_MS)
            kilobytes, whole = page.evaluate(FETCHED) / 1000, page.evaluate(DRAG, PANNED_FRAMES)
            page.get_by_role("button", name="Show the whole").click()
            page.get_by_role("button", name="Interests", exact=True).click()
            page.wait_for_timeout(SETTLE_MS)
            for _ in range(ZOOM_PRESSES):
                page.locator(".surface").press("+")
            page.wait_for_timeout(SETTLE_MS)
            close = page.evaluate(DRAG, PANNED_FRAMES)
    rates = (1000 / statistics.mean(frames) for frames in (whole, close))
    return Timing(
        seconds[0],
        statistics.median(seconds[1:]),
        kilobytes,
        next(rates),
        next(rates),
        percentile(whole + close, 95),
    )


@contextmanager
def _opened(browser: Browser, url: str) -> Iterator[tuple[Page, float]]:
    """A page with an empty cache, and the seconds from asking for it to its first constellation's name."""
    with closing(browser.new_page(viewport={"width": WIDTH, "height": HEIGHT}, color_scheme="dark")) as page:
        began = perf_counter()
        page.goto(f"{url}/#map?space={SPACE}", wait_until="commit")
        page.wait_for_function("() => document.querySelector('.label.figure')")
        yield page, perf_counter() - began
