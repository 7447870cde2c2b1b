"""`nucleate watch`."""

import time
from contextlib import ExitStack
from threading import Event
from typing import Annotated

import typer

from nucleate.cli.options import DataOption, JsonOption, SpaceOption, settings_for
from nucleate.cli.output import describe, inert, note, print_json, say
from nucleate.cli.stopping import handling_stop

POLL_SECONDS = 0.1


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
    from nucleate import wiring
    from nucleate.cli.nudge_command import NudgeCommand
    from nucleate.operations.base import forget_expired
    from nucleate.queries.follower import Follower

    with wiring.open_backend(settings_for(data)) as backend, ExitStack() as stack:
        for name in [space] if space else [meta.name for meta in backend.reader.metas()]:
            forget_expired(backend, name, time.time())
        follower = Follower(backend.reader, space, after, note, backend.wake if follow else None)
        stopped, runner = Event(), None
        if command:
            # A running command finishes and is recorded first, so that a restart does not repeat it.
            stack.enter_context(handling_stop(lambda _: stopped.set()))
            runner = NudgeCommand(backend, command, space, after, stopped, as_json=as_json, follow=follow)
        if follow:
            note("Watching. Press Ctrl-C to stop.")
        while not stopped.is_set():
            for signal in follower.poll():
                if as_json:
                    print_json(signal, indent=None)
                else:
                    say(f"{signal.at:%Y-%m-%d %H:%M} {inert(signal.space)} #{signal.seq} {describe(signal)}")
            if runner:
                runner.catch_up()
            if not follow:
                return
            time.sleep(POLL_SECONDS)
