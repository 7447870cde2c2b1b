"""Playing the demo's story, in the terminal or in the dashboard."""

import sys
import time
import webbrowser
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from pathlib import Path
from threading import Event, Thread
from typing import Any
from urllib.parse import urlencode

from rich.padding import Padding
from rich.text import Text

from nucleate import wiring
from nucleate.cli.output import console, inert, note, say, subject_of
from nucleate.demo import demo_events
from nucleate.language import EncoderError
from nucleate.language.embedding.model import load_encoder
from nucleate.memory import Memory
from nucleate.schemas import Signal
from nucleate.settings import Settings

PAUSE_SECONDS = 0.08
PROMPT_TOKENS = 600
OPENING_SECONDS = 3.0
EVENT_SECONDS = 0.35
CRYSTAL_SECONDS = 0.9
"""The further pause after a crystallization, so that each is seen."""


def working_settings() -> Settings:
    settings = Settings()
    try:
        load_encoder(settings.encoder or "minilm", cache=settings.cache, model=settings.model)
    except EncoderError:
        note(
            "The model could not be loaded, so this demo uses the lexical encoder, which matches only words."
        )
        return settings.model_copy(update={"encoder": "lexical"})
    return settings


def play_in_terminal(memory: Memory, space: str, events: list[dict[str, Any]]) -> None:
    out = console()
    texts = {event["id"]: event.get("text") or event["title"] for event in events}
    out.rule("Three weeks of Ines's chat and calendar")
    for event in events:
        _tick_each_morning(memory, space, event["at"], texts)
        out.print(
            f"{event['at']:%a %d %b %H:%M}  {event.get('speaker', 'calendar'):>9}  {texts[event['id']]}",
            style="dim",
        )
        for signal in memory.publish(event).signals:
            _print_signal(signal, texts)
        time.sleep(PAUSE_SECONDS if sys.stdout.isatty() else 0)
    out.rule("The context window, as an assistant's prompt gets it")
    say(memory.context(space).to_prompt(PROMPT_TOKENS))


def _tick_each_morning(memory: Memory, space: str, until: datetime, texts: Mapping[str, str]) -> None:
    """Stand in for the timers, which only know today's time."""
    since = memory.context(space).as_of or until
    for days in range((until - since).days + 2):
        morning = (since.astimezone(until.tzinfo) + timedelta(days)).replace(hour=9, minute=0)
        for signal in memory.advance(space, morning).signals if since < morning <= until else []:
            _print_signal(signal, texts)


def _print_signal(signal: Signal, texts: Mapping[str, str]) -> None:
    colour = "yellow" if signal.type.startswith("intent.") else "cyan"
    lines = [Text.assemble((f"◆ {signal.type}  ", colour), (inert(subject_of(signal)), "bold"))]
    if signal.nudge:
        lines = [Text(f"● {signal.at:%a %d %b %H:%M} nudge: {inert(signal.nudge.text)}", "bold magenta")]
    elif due := getattr(signal.node, "due", None):
        lines[0].append(f", due {due:%a %d %b}")
    if signal.density is not None:
        lines.append(
            Text(f"  density {signal.density:.2f} ≥ threshold {signal.threshold:.2f}. {inert(signal.why)}")
        )
        lines += [Text(f"  evidence: {texts.get(each, each)}", "italic") for each in signal.evidence]
    console().print(Padding(Text("\n").join(lines), (0, 0, 0, 4), expand=False))


def play_in_dashboard(folder: Path, settings: Settings, space: str, port: int) -> None:
    from nucleate.http.server import HttpServer

    # The timers know only today's time, and would move the story's clock weeks ahead.
    # The user's webhooks would get an invented person's reminders.
    off = {"timers": False, "calendar": (), "webhook": ()}
    settings = wiring.embedded_in(folder, settings).model_copy(update=off)
    server, stopped = HttpServer(settings, "127.0.0.1", port, space), Event()
    address = f"{server.url}/#map?{urlencode({'space': space})}"
    first, *rest = long_story(space)
    with Memory(settings=settings) as memory:
        memory.publish(first)  # or the page would open on its advice for an empty space
        note(f"The demo is playing at {address} until Ctrl-C.")
        if sys.stdout.isatty():
            Thread(target=webbrowser.open, args=[address], daemon=True).start()
        player = Thread(target=_publish_slowly, args=[memory, rest, stopped])
        player.start()
        try:
            server.run()
        finally:
            stopped.set()
            player.join()


def long_story(space: str) -> list[dict[str, Any]]:
    """The story and its subplots, with a tick on each morning in place of the timers."""
    today = datetime.now(UTC).date()
    events = demo_events(today, space) + demo_events(today, space, story="subplots")
    first, last = min(each["at"] for each in events), max(each["at"] for each in events)
    mornings = (first.replace(hour=9, minute=0) + timedelta(days) for days in range((last - first).days + 1))
    ticks = [{"type": "tick", "space": space, "at": morning} for morning in mornings]
    return sorted(events + ticks, key=lambda each: each["at"])


def _publish_slowly(memory: Memory, events: list[dict[str, Any]], stopped: Event) -> None:
    pause = OPENING_SECONDS
    for event in events:
        if stopped.wait(pause):
            return
        receipt = memory.publish(event)
        crystallized = any(each.type.endswith(".crystallized") for each in receipt.signals)
        pause = EVENT_SECONDS * len(receipt.accepted) + CRYSTAL_SECONDS * crystallized
