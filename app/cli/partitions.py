"""`nucleate partitions`."""

from typing import Annotated

import typer

from nucleate.cli.logs import quieten_libraries
from nucleate.cli.options import JsonOption, settings_for
from nucleate.cli.output import print_json, say

MOST_PARTITIONS = 1024


def partitions(
    count: Annotated[int, typer.Argument(min=1, max=MOST_PARTITIONS)], as_json: JsonOption = False
) -> None:
    """Give the event topic more partitions, and keep each space's order. Stop the workers first."""
    from nucleate import maintenance

    quieten_libraries()
    done = maintenance.add_partitions(settings_for(None), count)
    if as_json:
        print_json(done)
    else:
        say(f"{done.topic} has {done.partitions} partitions, and {done.folded:,} waiting events were folded.")
        say("Start the workers, and take a new backup.")
