"""The commands that list what a space holds."""

from datetime import datetime, timedelta
from typing import Annotated, Any, cast

import typer

from nucleate.cli.naming import short_id
from nucleate.cli.options import (
    DataOption,
    JsonOption,
    SpaceOption,
    chosen_space,
    open_memory,
    typed_moment,
)
from nucleate.cli.output import print_json, print_table, say

EVIDENCE_SHOWN = 4
MOST_DAYS = 36_500

StatusOption = Annotated[str, typer.Option(help="live, all, or one status.")]


def _latest(evidence: list[str]) -> str:
    earlier = len(evidence) - EVIDENCE_SHOWN
    return ", ".join(evidence[-EVIDENCE_SHOWN:]) + (f" and {earlier} earlier" if earlier > 0 else "")


def _moment(moment: datetime | None, all_day: bool) -> object:
    return f"{moment:%a %Y-%m-%d}" if moment and all_day else moment


def spaces(space: SpaceOption = None, data: DataOption = None, as_json: JsonOption = False) -> None:
    """List the spaces with their statistics."""
    with open_memory(data) as memory:
        found = [each for each in memory.spaces() if space in (None, each.name)]
    if as_json:
        return print_json(found)
    rows = (
        (each.name, each.events, each.concepts, each.intents, each.open_intents, each.signals, each.as_of)
        for each in found
    )
    headings = ("Space", "Events", "Concepts", "Intents", "Open", "Signals", "As of")
    return print_table(headings, rows, if_empty="No spaces yet. `nucleate ingest FILE` makes one.")


def intents(
    space: SpaceOption = None,
    data: DataOption = None,
    status: StatusOption = "live",
    as_json: JsonOption = False,
) -> None:
    """List a space's intents."""
    with open_memory(data) as memory:
        name = chosen_space(memory, space)
        found = memory.intents(name, status=cast("Any", status.lower()))
    if as_json:
        return print_json(found)
    rows = (
        (
            each.title,
            each.kind,
            each.status,
            _moment(each.due, each.all_day),
            _latest(each.evidence),
            short_id(each.id),
        )
        for each in found
    )
    headings = ("Intent", "Kind", "Status", "Due", "Evidence", "Id")
    return print_table(headings, rows, if_empty=f"No intents ({status}) in {name!r}.")


def actions(space: SpaceOption = None, data: DataOption = None, as_json: JsonOption = False) -> None:
    """List what could be done now, most pressing first."""
    with open_memory(data) as memory:
        found = memory.actions(name := chosen_space(memory, space))
    if as_json:
        return print_json(found)
    rows = (
        (each.score, each.intent.title, each.intent.priority, each.why, short_id(each.intent.id))
        for each in found
    )
    return print_table(
        ("Score", "Intent", "Priority", "Why now", "Id"), rows, if_empty=f"Nothing to do in {name!r}."
    )


def agenda(
    space: SpaceOption = None,
    data: DataOption = None,
    start: Annotated[str, typer.Option(help="A date or a time, also in words.")] = "today",
    end: Annotated[str | None, typer.Option(help="Likewise, and exclusive. It overrides --days.")] = None,
    days: Annotated[int, typer.Option(min=1, max=MOST_DAYS, help="How many to list.")] = 7,
    as_json: JsonOption = False,
) -> None:
    """List the calendar's occurrences."""
    with open_memory(data) as memory:
        name = chosen_space(memory, space)
        first = typed_moment(start, configuration := memory.configure(name))
        last = typed_moment(end, configuration) if end else first + timedelta(days)
        found = memory.agenda(name, first, last)
    if as_json:
        return print_json(found)
    rows = ((_moment(each.start, each.all_day), each.title, each.location) for each in found)
    return print_table(("Start", "Entry", "Location"), rows, if_empty=f"Nothing is planned then in {name!r}.")


def concepts(
    space: SpaceOption = None,
    data: DataOption = None,
    status: StatusOption = "live",
    as_json: JsonOption = False,
) -> None:
    """List a space's concepts."""
    with open_memory(data) as memory:
        name = chosen_space(memory, space)
        found = memory.concepts(name, status=cast("Any", status.lower()))
    if as_json:
        return print_json(found)
    rows = ((each.title, each.status, each.density, each.size, each.last_at) for each in found)
    headings = ("Concept", "Status", "Density", "Events", "Last")
    return print_table(headings, rows, if_empty=f"No concepts ({status}) in {name!r}.")


def context(
    space: SpaceOption = None,
    data: DataOption = None,
    max_tokens: Annotated[int, typer.Option(min=0, help="The prompt's budget.")] = 1000,
    as_json: JsonOption = False,
) -> None:
    """Print a space's context window, ready for a prompt."""
    with open_memory(data) as memory:
        snapshot = memory.context(chosen_space(memory, space))
    if as_json:
        print_json(snapshot)
    else:
        say(snapshot.to_prompt(max_tokens))


def export(space: SpaceOption = None, data: DataOption = None, as_json: JsonOption = True) -> None:
    """Print a space's whole graph as JSON."""
    with open_memory(data) as memory:
        print_json(memory.export(chosen_space(memory, space)), indent=None)
