"""`nucleate generate`."""

import json
import sys
from datetime import UTC, datetime
from typing import Annotated

import typer

from nucleate.cli.options import SpaceOption
from nucleate.cli.output import UsageError

MOST_EVENTS = 10_000_000
MOST_SPACES = 10_000


def generate(
    domain: Annotated[
        str, typer.Argument(help="personal, team, computer-activity or service-logs.")
    ] = "personal",
    events: Annotated[int, typer.Option("--events", "-n", min=1, max=MOST_EVENTS, help="How many.")] = 1000,
    seed: Annotated[int, typer.Option(help="The same seed gives the same stream.")] = 1,
    space: SpaceOption = None,
    spaces: Annotated[int, typer.Option(min=1, max=MOST_SPACES, help="Share them among so many.")] = 1,
    start: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d"], help="The first day.", show_default="so as to end in mid-2025"),
    ] = None,
) -> None:
    """Print invented events as JSON Lines, for `nucleate ingest`. The space is named after the domain."""
    from nucleate import generate as streams
    from nucleate.schemas import limits
    from nucleate.schemas.decoding import validate

    name = "-".join(domain.lower().replace("_", " ").split())
    validate(
        {"type": "tick", "space": f"{space or name}-{spaces}", "at": start and start.replace(tzinfo=UTC)}
    )
    latest = (datetime.now(UTC) + limits.CLOCK_LEAD).isoformat()
    made = streams.generate(name, events, seed=seed, space=space, spaces=spaces, start=start and start.date())
    for count, event in enumerate(made):
        if event["at"] > latest:
            raise UsageError(
                f"After {count:,} events the stream reaches the future. Give an earlier --start."
            )
        sys.stdout.write(json.dumps(event) + "\n")
