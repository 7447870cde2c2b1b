"""`nucleate watch`."""

import time
from typing import Annotated

import typer

from nucleate.cli.options import DataOption, JsonOption, SpaceOption, settings_for
from nucleate.cli.output import describe, inert, note, print_json, say

POLL_SECONDS = 0.1


def watch(
    space: SpaceOption = None,
    data: DataOption = None,
    after: Annotated[
        int | None,
        typer.Option(min=0, help="Start past this seq; 0 replays what is kept.", show_default="now"),
    ] = None,
    follow: Annotated[bool, typer.Option(help="Keep waiting for more.")] = True,
    as_json: JsonOption = False,
) -> None:
    """Print signals as they happen, one a line: of one space, or of all. It also runs the timers."""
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
            if not follow:
                return
            time.sleep(POLL_SECONDS)
