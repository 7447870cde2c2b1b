"""The commands that look at the graph."""

from typing import TYPE_CHECKING, Annotated

import typer

from nucleate.cli.naming import (
    KindOption,
    NodeArgument,
    kinds_for,
    nodes_named,
    plural_of,
    short_id,
    the_one,
    title_of,
)
from nucleate.cli.options import DataOption, JsonOption, SpaceOption, chosen_space, open_memory
from nucleate.cli.output import note, print_json, print_table, say

if TYPE_CHECKING:
    from nucleate.memory import Memory
    from nucleate.schemas import Node, Rewrite

SHOWN_REWRITES = 20

LimitOption = Annotated[int, typer.Option(help="At most this many.")]


def browse(
    kind: Annotated[
        str, typer.Argument(help="events, concepts, entities, episodes, sagas, threads, proposals, intents…")
    ] = "entities",
    entity: Annotated[str | None, typer.Option(help="Only what has to do with this one.")] = None,
    limit: LimitOption = 50,
    offset: Annotated[int, typer.Option(help="Skip this many.")] = 0,
    space: SpaceOption = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the nodes of a kind, latest first."""
    with open_memory(data) as memory:
        name = chosen_space(memory, space)
        about = None if entity is None else _looked_up(memory, name, entity, "entities").id
        found = memory.browse(name, plural_of(kind), entity=about, limit=limit, offset=offset)
    if as_json:
        return print_json(found)
    rows = (
        (
            title_of(each),
            " ".join(_first_of(each, field) for field in ("status", "kind", "speaker")).strip(),
            getattr(each, "last_at", None) or getattr(each, "at", None),
            _first_of(each, "summary", "profile", "why"),
            getattr(each, "event_id", None) or short_id(each.id),
        )
        for each in found
    )
    headings = ("Title", "What", "Last", "About", "Id")
    return print_table(headings, rows, if_empty=f"No {plural_of(kind)} in {name!r}.")


def show(
    node: NodeArgument,
    kind: KindOption = None,
    space: SpaceOption = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print one node, with the latest of its history."""
    with open_memory(data) as memory:
        found = _looked_up(memory, name := chosen_space(memory, space), node, kind)
        rewrites = memory.history(name, found.id, limit=SHOWN_REWRITES)
    if as_json:
        return print_json({"node": found, "history": rewrites})
    fields = found.model_dump(exclude_none=True).items()
    rows = [(field, _spelled(value)) for field, value in fields if value not in ("", [], {})]
    print_table(("Field", "Value"), rows, if_empty="")
    say("")
    return _print_history(rewrites)


def history(
    node: Annotated[str | None, typer.Argument(help="By id or title. Without one, the whole space.")] = None,
    kind: KindOption = None,
    limit: LimitOption = 50,
    space: SpaceOption = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """List what changed a node and why, oldest first."""
    with open_memory(data) as memory:
        name = chosen_space(memory, space)
        node_id = None if node is None else _looked_up(memory, name, node, kind).id
        found = memory.history(name, node_id, limit=limit)
    return print_json(found) if as_json else _print_history(found)


def _looked_up(memory: "Memory", space: str, named: str, kind: str | None) -> "Node":
    """An entity, its concept and its episode often share a title. To look at the first does no harm."""
    found = nodes_named(memory, space, named, kinds_for(kind))
    chosen = the_one([each for each in found if each.type == found[0].type], space, named)
    if others := sorted({each.type for each in found} - {chosen.type}):
        note(f"This is the {chosen.type}. --kind chooses another of that name: {', '.join(others)}.")
    return chosen


def _first_of(node: "Node", *fields: str) -> str:
    return next((str(value) for field in fields if (value := getattr(node, field, None))), "")


def _spelled(value: object) -> object:
    if isinstance(value, dict):
        value = [f"{key} ({each})" for key, each in value.items()]
    return ", ".join(map(str, value)) if isinstance(value, list) else value


def _print_history(rewrites: list["Rewrite"]) -> None:
    rows = (
        (each.at, each.action, each.why, short_id(each.node), each.other and short_id(each.other), each.cause)
        for each in rewrites
    )
    print_table(
        ("When", "Rewrite", "Why", "Node", "With", "Event"), rows, if_empty="Nothing has changed yet."
    )
