"""`nucleate watch`."""

import subprocess
import time
from datetime import UTC, datetime
from typing import Annotated

import typer

from nucleate.cli.options import DataOption, JsonOption, SpaceOption, settings_for
from nucleate.cli.output import describe, inert, note, print_json, say

POLL_SECONDS = 0.1
COMMAND_SECONDS = 60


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
    """
    from nucleate import wiring
    from nucleate.streams.follower import Follower

    with wiring.open_backend(settings_for(data)) as backend:
        follower = Follower(backend.reader, space, after, note, backend.wake if follow else None)
        if follow:
            note("Watching. Press Ctrl-C to stop.")
        while True:
            for signal in follower.poll():
                if as_json:
                    print_json(signal, indent=None)
                else:
                    say(f"{signal.at:%Y-%m-%d %H:%M} {inert(signal.space)} #{signal.seq} {describe(signal)}")
                if command and signal.nudge and signal.nudge.stale_at > datetime.now(UTC):
                    _hand_over(command, signal.model_dump_json() if as_json else inert(signal.nudge.text))
            if not follow:
                return
            time.sleep(POLL_SECONDS)


def _hand_over(command: str, line: str) -> None:
    """The command is the user's own. The nudge, which quotes others, is never a part of it."""
    try:
        done = subprocess.run(command, shell=True, input=f"{line}\n".encode(), timeout=COMMAND_SECONDS)
    except subprocess.TimeoutExpired:
        note(f"The --exec command was given up after {COMMAND_SECONDS} s.")
    else:
        if done.returncode:
            note(f"The --exec command exited with status {done.returncode}.")
