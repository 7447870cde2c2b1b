"""`nucleate demo`."""

import sys
import time
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any

import typer

from nucleate.cli.options import DataOption, JsonOption, SpaceOption, open_memory
from nucleate.cli.output import UsageError, console, inert, note, print_json, say, subject_of

if TYPE_CHECKING:
    from nucleate.memory import Memory
    from nucleate.schemas import Signal
    from nucleate.settings import Settings

PAUSE_SECONDS = 0.08
PROMPT_TOKENS = 600


def demo(
    space: SpaceOption = None,
    data: DataOption = None,
    publish: Annotated[
        bool, typer.Option("--publish", help="Only publish its events, to the configured cluster or folder.")
    ] = False,
    serve: Annotated[bool, typer.Option("--serve", help="Play it in the dashboard, until Ctrl-C.")] = False,
    port: Annotated[int, typer.Option(min=0, max=65535, help="For --serve. 0 takes any that is free.")] = 0,
    as_json: JsonOption = False,
) -> None:
    """Play three weeks of an invented person's chat and calendar. Nothing is kept without --data."""
    from nucleate.demo import SPACE, demo_events
    from nucleate.memory import Memory

    space = space or SPACE
    if serve:
        if publish or as_json:
            raise UsageError("--serve goes with neither --publish nor --json. Leave one out.")
        from nucleate.cli.demo_server import serve_demo

        with TemporaryDirectory() as scratch:
            return serve_demo(data or Path(scratch), _settings_that_work(), space, port)
    events = demo_events(datetime.now(UTC).date(), space)
    if publish:
        with open_memory(data) as memory:
            receipt = memory.publish(events)
        return (
            print_json(receipt)
            if as_json
            else say(f"Published {len(receipt.accepted)} new events to {space!r}.")
        )
    with TemporaryDirectory() as scratch, Memory(data or scratch, settings=_settings_that_work()) as memory:
        if not as_json:
            return _play(memory, space, events)
        signals = memory.publish(events).signals
        lists = {"concepts": memory.concepts(space), "intents": memory.intents(space, status="all")}
        return print_json({"signals": signals, **lists, "context": memory.context(space)})


def _settings_that_work() -> "Settings":
    from nucleate.language import EncoderError
    from nucleate.language.embedding.model import load_encoder
    from nucleate.settings import Settings

    settings = Settings()
    try:
        load_encoder(settings.encoder or "minilm", cache=settings.cache, model=settings.model)
    except EncoderError:
        note(
            "The model could not be loaded, so this demo uses the lexical encoder, which matches only words."
        )
        return settings.model_copy(update={"encoder": "lexical"})
    return settings


def _play(memory: "Memory", space: str, events: list[dict[str, Any]]) -> None:
    out = console()
    texts = {event["id"]: event.get("text") or event["title"] for event in events}
    out.rule("Three weeks of Ines's chat and calendar")
    for event in events:
        _pass_the_morning(memory, space, event["at"], texts)
        out.print(
            f"{event['at']:%a %d %b %H:%M}  {event.get('speaker', 'calendar'):>9}  {texts[event['id']]}",
            style="dim",
        )
        for signal in memory.publish(event).signals:
            _show(signal, texts)
        time.sleep(PAUSE_SECONDS if sys.stdout.isatty() else 0)
    out.rule("The context window, as an assistant's prompt gets it")
    say(memory.context(space).to_prompt(PROMPT_TOKENS))


def _pass_the_morning(memory: "Memory", space: str, until: datetime, texts: Mapping[str, str]) -> None:
    """Stand in for the timers, which only know today's time."""
    since = memory.context(space).as_of or until
    for days in range((until - since).days + 2):
        morning = (since.astimezone(until.tzinfo) + timedelta(days)).replace(hour=9, minute=0)
        for signal in memory.advance(space, morning).signals if since < morning <= until else []:
            _show(signal, texts)


def _show(signal: "Signal", texts: Mapping[str, str]) -> None:
    from rich.padding import Padding
    from rich.text import Text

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
