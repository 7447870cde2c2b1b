"""`nucleate source`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nucleate.cli.logs import quieten_libraries
from nucleate.cli.options import JsonOption, settings_for
from nucleate.cli.output import print_json, print_table, say

if TYPE_CHECKING:
    from nucleate.integrations.source_check import Trial, Tried

MOST_SAMPLES = 10_000
SHOWN_CHARACTERS = 160
COLUMNS = ("type", "space", "at", "text", "title", "id")

source = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="Topics in a team's own shape: [[source]] in nucleate.toml.",
)


@source.command()
def check(
    topic: Annotated[str | None, typer.Argument(help="Which source.", show_default="all")] = None,
    file: Annotated[
        Path | None, typer.Option("--file", "-f", help="Take the records from JSON or JSON Lines.")
    ] = None,
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, max=MOST_SAMPLES, help="How many.")] = 20,
    as_json: JsonOption = False,
) -> None:
    """Show a topic's latest records as events and intents, and write nothing. Exits with 1 on a reject."""
    from nucleate.integrations.source_check import try_sources

    quieten_libraries()
    trials = try_sources(settings_for(None), topic, file, limit)
    if as_json:
        print_json(trials)
    for trial in () if as_json else trials:
        _show(trial)
    if any(each.outcome == "rejected" for trial in trials for each in trial.records):
        raise typer.Exit(1)


def _show(trial: "Trial") -> None:
    empty = f"There are no records of {trial.topic} to try."
    print_table(("Record", "Outcome", "Space", "At", "Event"), map(_row, trial.records), if_empty=empty)
    if not trial.records:
        return
    say("")
    intents = [
        (space, one.title, one.status, one.due) for space, each in trial.intents.items() for one in each
    ]
    print_table(("Space", "Intent", "Status", "Due"), intents, if_empty="They raise no intent.")
    counts = Counter(each.outcome for each in trial.records)
    summary = ", ".join(f"{count} {outcome}" for outcome, count in counts.items())
    say(f"\n{trial.topic}: {summary}. Nothing was written.")


def _row(tried: "Tried") -> tuple[object, ...]:
    event = tried.event or {}
    words = (event.get("text") or event.get("title") or "")[:SHOWN_CHARACTERS]
    rest = ", ".join(f"{name}={value}" for name, value in event.items() if name not in COLUMNS)
    shown = tried.reason or (f"{words} ({rest[:SHOWN_CHARACTERS]})" if rest else words)
    return tried.origin, tried.outcome, event.get("space"), event.get("at"), shown
