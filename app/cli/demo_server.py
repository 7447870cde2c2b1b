"""`nucleate demo --serve`: the dashboard, on the demo as it plays."""

import sys
import webbrowser
from datetime import UTC, datetime, timedelta
from pathlib import Path
from threading import Event, Thread
from typing import Any
from urllib.parse import urlencode

from nucleate import wiring
from nucleate.cli.output import note
from nucleate.demo import demo_events
from nucleate.http.server import Server
from nucleate.memory import Memory
from nucleate.settings import Settings

OPENING_SECONDS = 3.0
EVENT_SECONDS = 0.35
CRYSTAL_SECONDS = 0.9
"""The further pause after a crystallization, so that each is seen."""


def serve_demo(folder: Path, settings: Settings, space: str, port: int) -> None:
    # The timers know only today's time, and would move the story's clock weeks ahead.
    # The user's webhooks would get an invented person's reminders.
    off = {"timers": False, "calendar": (), "webhook": ()}
    settings = wiring.embedded_in(folder, settings).model_copy(update=off)
    server, stopped = Server(settings, "127.0.0.1", port, space), Event()
    address = f"{server.url}/#map?{urlencode({'space': space})}"
    first, *rest = long_story(space)
    with Memory(settings=settings) as memory:
        memory.publish(first)  # or the page would open on its advice for an empty space
        note(f"The demo is playing at {address} until Ctrl-C.")
        if sys.stdout.isatty():
            Thread(target=webbrowser.open, args=[address], daemon=True).start()
        player = Thread(target=_play, args=[memory, rest, stopped])
        player.start()
        try:
            server.run()
        finally:
            stopped.set()
            player.join()


def long_story(space: str) -> list[dict[str, Any]]:
    """The story and its subplots, with a tick on each morning in place of the timers."""
    today = datetime.now(UTC).date()
    told = demo_events(today, space) + demo_events(today, space, story="subplots")
    first, last = min(each["at"] for each in told), max(each["at"] for each in told)
    mornings = (first.replace(hour=9, minute=0) + timedelta(days) for days in range((last - first).days + 1))
    ticks = [{"type": "tick", "space": space, "at": morning} for morning in mornings]
    return sorted(told + ticks, key=lambda each: each["at"])


def _play(memory: Memory, events: list[dict[str, Any]], stopped: Event) -> None:
    pause = OPENING_SECONDS
    for event in events:
        if stopped.wait(pause):
            return
        receipt = memory.publish(event)
        crystallized = any(each.type.endswith(".crystallized") for each in receipt.signals)
        pause = EVENT_SECONDS * len(receipt.accepted) + CRYSTAL_SECONDS * crystallized
