"""The commands that list intents and the calendar, steer an intent, and watch for nudges."""

import time
from contextlib import ExitStack
from datetime import datetime, timedelta
from threading import Event
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from nucleate.cli.lookup import intent_named, optional_moment, parse_moment, short_id
from nucleate.cli.options import (
    Commands,
    DataOption,
    JsonOption,
    SpaceOption,
    StatusOption,
    handling_stop,
    open_backend,
)
from nucleate.cli.output import Output, describe, inert, note, print_json, say, signals_output, table

if TYPE_CHECKING:
    from nucleate.backend import Backend
    from nucleate.memory import Memory

EVIDENCE_SHOWN = 4
MOST_DAYS = 36_500
POLL_SECONDS = 0.1

IntentArgument = Annotated[str, typer.Argument(help="Its id, the start of that, or words from its title.")]
AgentOption = Annotated[str | None, typer.Option(help="Who does the work.")]

commands = Commands()


@commands.in_space
def intents(memory: "Memory", space: str, status: StatusOption = "live") -> Output:
    """List a space's intents."""
    found = memory.intents(space, status=cast("Any", status.lower()))
    rows = (
        (
            each.title,
            each.kind,
            each.status,
            _day_or_time(each.due, each.all_day),
            _latest_evidence(each.evidence),
            short_id(each.id),
        )
        for each in found
    )
    headings = ("Intent", "Kind", "Status", "Due", "Evidence", "Id")
    return Output(found, table(headings, rows, if_empty=f"No intents ({status}) in {space!r}."))


@commands.in_space
def actions(memory: "Memory", space: str) -> Output:
    """List what could be done now, most pressing first."""
    found = memory.actions(space)
    rows = (
        (each.score, each.intent.title, each.intent.priority, each.why, short_id(each.intent.id))
        for each in found
    )
    headings = ("Score", "Intent", "Priority", "Why now", "Id")
    return Output(found, table(headings, rows, if_empty=f"Nothing to do in {space!r}."))


@commands.in_space
def agenda(
    memory: "Memory",
    space: str,
    start: Annotated[str, typer.Option(help="A date or a time, also in words.")] = "today",
    end: Annotated[str | None, typer.Option(help="Likewise, and exclusive. It overrides --days.")] = None,
    days: Annotated[int, typer.Option(min=1, max=MOST_DAYS, help="How many to list.")] = 7,
) -> Output:
    """List the calendar's occurrences."""
    first = parse_moment(start, memory.configure(space))
    found = memory.agenda(space, first, optional_moment(memory, space, end) or first + timedelta(days))
    rows = ((_day_or_time(each.start, each.all_day), each.title, each.location) for each in found)
    headings = ("Start", "Entry", "Location")
    return Output(found, table(headings, rows, if_empty=f"Nothing is planned then in {space!r}."))


@commands.in_space
def feedback(
    memory: "Memory",
    space: str,
    intent: IntentArgument,
    verdict: Annotated[str, typer.Argument(help="accept, dismiss, snooze, modify or done.")],
    until: Annotated[str | None, typer.Option(help='For snooze, such as "friday 9am".')] = None,
    title: Annotated[str | None, typer.Option(help="For modify.")] = None,
    due: Annotated[str | None, typer.Option(help="For modify.")] = None,
    priority: Annotated[str | None, typer.Option(help="For modify: low, normal or high.")] = None,
) -> Output:
    """Accept, dismiss, snooze, modify or finish an intent."""
    snooze_end, new_due = optional_moment(memory, space, until), optional_moment(memory, space, due)
    changes: dict[str, Any] = {"until": snooze_end, "title": title, "due": new_due, "priority": priority}
    intent_id = intent_named(memory, space, intent)
    return signals_output(memory.feedback(space, intent_id, cast("Any", verdict), **changes))


@commands.in_space
def start(memory: "Memory", space: str, intent: IntentArgument, agent: AgentOption = None) -> Output:
    """Claim an intent for an agent."""
    return signals_output(memory.start(space, intent_named(memory, space, intent), agent=agent))


@commands.in_space
def report(
    memory: "Memory",
    space: str,
    intent: IntentArgument,
    result: Annotated[str | None, typer.Argument(help="What came of it.")] = None,
    succeeded: Annotated[bool, typer.Option("--succeeded/--failed")] = True,
    agent: AgentOption = None,
) -> Output:
    """Say how work on an intent went: success closes it, and failure reopens it."""
    intent_id = intent_named(memory, space, intent)
    return signals_output(memory.report(space, intent_id, succeeded=succeeded, result=result, agent=agent))


@commands.command()
def watch(
    space: SpaceOption = None,
    data: DataOption = None,
    after: Annotated[
        int | None,
        typer.Option(min=0, help="Start past this seq; 0 replays what is kept.", show_default="now"),
    ] = None,
    follow: Annotated[bool, typer.Option(help="Keep waiting for more.")] = True,
    command: Annotated[
        str | None,
        typer.Option("--exec", metavar="COMMAND", help="Run this for each nudge, with it on standard input."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Print signals as they happen, one a line: of one space, or of all. It also runs the timers.

    --exec gives a shell command each nudge that is not stale: its sentence or, with --json, the signal.
    The same command goes on where it left off, and one that fails is tried again.
    """
    from nucleate.cli.nudge_command import NudgeCommand
    from nucleate.graph.store.errors import StoreUnavailableError

    with open_backend(data) as backend, ExitStack() as stack:
        names = None if space is None else [space]
        for meta in backend.store.metas(names):
            backend.forget_expired(meta.name, time.time())
        printed = {meta.name: meta.seq for meta in backend.store.metas(names) if after is None}
        stopped, runner, in_outage = Event(), None, False
        if command:
            # A running command finishes and is recorded first, so that a restart does not repeat it.
            stack.enter_context(handling_stop(lambda _: stopped.set()))
            runner = NudgeCommand(backend, command, space, after, stopped, as_json=as_json, follow=follow)
        if follow:
            note("Watching. Press Ctrl-C to stop.")
        while not stopped.is_set():
            try:
                if follow:
                    backend.wake()
                _print_new_signals(backend, names, printed, after or 0, as_json)
                if runner:
                    runner.catch_up()
                in_outage = False
            except StoreUnavailableError as error:
                if not in_outage:
                    note(str(error))
                in_outage = True
            if not follow:
                return
            time.sleep(POLL_SECONDS)


def _print_new_signals(
    backend: "Backend", names: list[str] | None, printed: dict[str, int], after: int, as_json: bool
) -> None:
    """`printed` has each space's last printed seq. A space that it lacks starts past `after`."""
    for meta in sorted(backend.store.metas(names), key=lambda meta: meta.name):
        if meta.seq > printed.setdefault(meta.name, after):
            for signal in backend.reader.signals(meta.name, printed[meta.name]):
                printed[meta.name] = signal.seq
                if as_json:
                    print_json(signal, indent=None)
                else:
                    say(f"{signal.at:%Y-%m-%d %H:%M} {inert(signal.space)} #{signal.seq} {describe(signal)}")


def _latest_evidence(evidence: list[str]) -> str:
    earlier = len(evidence) - EVIDENCE_SHOWN
    return ", ".join(evidence[-EVIDENCE_SHOWN:]) + (f" and {earlier} earlier" if earlier > 0 else "")


def _day_or_time(moment: datetime | None, all_day: bool) -> object:
    return f"{moment:%a %Y-%m-%d}" if moment and all_day else moment
