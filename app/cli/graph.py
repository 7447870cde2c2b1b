"""The commands that show the graph's nodes, and those that edit them."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from nucleate.cli.lookup import (
    TITLED,
    KindOption,
    NodeArgument,
    kinds_for,
    nodes_named,
    plural_of,
    short_id,
    the_one,
    title_of,
    unknown,
)
from nucleate.cli.options import Commands, DataOption, SpaceOption, StatusOption, chosen_space, open_memory
from nucleate.cli.output import Output, UsageError, note, receipt_output, table

if TYPE_CHECKING:
    from nucleate.memory import Memory
    from nucleate.schemas import Node, Rewrite

SHOWN_REWRITES = 20
MERGEABLE = ("entities", "concepts")

LimitOption = Annotated[int, typer.Option(help="At most this many.")]

commands = Commands()


@commands.in_space
def concepts(memory: "Memory", space: str, status: StatusOption = "live") -> Output:
    """List a space's concepts."""
    found = memory.concepts(space, status=cast("Any", status.lower()))
    rows = ((each.title, each.status, each.density, each.size, each.last_at) for each in found)
    headings = ("Concept", "Status", "Density", "Events", "Last")
    return Output(found, table(headings, rows, if_empty=f"No concepts ({status}) in {space!r}."))


@commands.in_space
def browse(
    memory: "Memory",
    space: str,
    kind: Annotated[
        str, typer.Argument(help="events, concepts, entities, episodes, sagas, threads, proposals, intents…")
    ] = "entities",
    entity: Annotated[str | None, typer.Option(help="Only what has to do with this one.")] = None,
    limit: LimitOption = 50,
    offset: Annotated[int, typer.Option(help="Skip this many.")] = 0,
) -> Output:
    """List the nodes of a kind, latest first."""
    from nucleate.schemas.events.observations import byline

    about = None if entity is None else _look_up(memory, space, entity, "entities").id
    found = memory.browse(space, plural_of(kind), entity=about, limit=limit, offset=offset)
    rows = (
        (
            title_of(each),
            " ".join(
                [
                    *(_first_of(each, field) for field in ("status", "kind")),
                    byline(_first_of(each, "speaker"), _first_of(each, "forwarded_from")),
                ]
            ).strip(),
            getattr(each, "last_at", None) or getattr(each, "at", None),
            _first_of(each, "summary", "profile", "why"),
            getattr(each, "event_id", None) or short_id(each.id),
        )
        for each in found
    )
    headings = ("Title", "What", "Last", "About", "Id")
    return Output(found, table(headings, rows, if_empty=f"No {plural_of(kind)} in {space!r}."))


@commands.in_space
def show(memory: "Memory", space: str, node: NodeArgument, kind: KindOption = None) -> Output:
    """Print one node, with the latest of its history."""
    found = _look_up(memory, space, node, kind)
    rewrites = memory.history(space, found.id, limit=SHOWN_REWRITES)
    fields = found.model_dump(exclude_none=True).items()
    rows = [(field, _as_cell(value)) for field, value in fields if value not in ("", [], {})]
    details = table(("Field", "Value"), rows, if_empty="")
    return Output({"node": found, "history": rewrites}, details, "", _history_table(rewrites))


@commands.in_space
def history(
    memory: "Memory",
    space: str,
    node: Annotated[str | None, typer.Argument(help="By id or title. Without one, the whole space.")] = None,
    kind: KindOption = None,
    limit: LimitOption = 50,
) -> Output:
    """List what changed a node and why, oldest first."""
    node_id = None if node is None else _look_up(memory, space, node, kind).id
    found = memory.history(space, node_id, limit=limit)
    return Output(found, _history_table(found))


@commands.command()
def replay(
    file: Annotated[Path, typer.Argument(help="The page to write.", dir_okay=False)] = Path("replay.html"),
    limit: Annotated[int, typer.Option(min=1, max=2000, help="The most constellations to include.")] = 1000,
    space: SpaceOption = None,
    data: DataOption = None,
) -> None:
    """Write one self-contained HTML page that shows a memory forming. It holds the messages' words."""
    from nucleate.schemas.saved_file import written_whole
    from nucleate.web.standalone import replay_page

    with open_memory(data) as memory:
        sky = memory.sky(name := chosen_space(memory, space), limit=limit, words=True)
    if not sky.events:
        raise UsageError(f"The space {name!r} is empty. `nucleate spaces` lists those that are not.")
    with written_whole(file) as stream:
        stream.write(replay_page(sky).encode())
    note(f"Wrote {file}, with {len(sky.constellations):,} constellations and {len(sky.stars):,} messages.")


@commands.in_space
def merge(
    memory: "Memory", space: str, node: NodeArgument, other: NodeArgument, kind: KindOption = None
) -> Output:
    """Make two concepts, or two entities, one. NODE stays, and OTHER resolves to it."""
    kinds = kinds_for(kind) if kind else MERGEABLE
    by_kind = [[nodes_named(memory, space, each, [one]) for each in (node, other)] for one in kinds]
    for side, named in enumerate((node, other)):
        if not any(pair[side] for pair in by_kind):
            raise unknown(space, named)
    # Where only one kind has both names, that is the one that was meant.
    fitting = [pair for pair in by_kind if all(pair) and pair[0][0].type == pair[1][0].type] or by_kind
    target, merged = (
        the_one([*{each.id: each for pair in fitting for each in pair[side]}.values()], space, named)
        for side, named in enumerate((node, other))
    )
    receipt = memory.merge(space, target.id, merged.id)
    return receipt_output(receipt, f"Merged {_label(merged)} into {_label(target)}.")


@commands.in_space
def rename(memory: "Memory", space: str, node: NodeArgument, title: str, kind: KindOption = None) -> Output:
    """Give a concept, entity, episode or saga a title that stays."""
    found = the_one(nodes_named(memory, space, node, kinds_for(kind) if kind else TITLED), space, node)
    return receipt_output(memory.rename(space, found.id, title), f"Renamed {_label(found)} to {title!r}.")


@commands.in_space
def unlink(
    memory: "Memory",
    space: str,
    node: NodeArgument,
    other: Annotated[str, typer.Argument(help="Another node, or the id of one of NODE's events.")],
    kind: KindOption = None,
) -> Output:
    """Remove the edges between a node and another node or an event."""
    found = the_one(nodes_named(memory, space, node, kinds_for(kind)), space, node)
    label = f"the event {other!r}"
    if other not in getattr(found, "evidence", ()):
        neighbour = the_one(nodes_named(memory, space, other, kinds_for(kind)), space, other)
        other, label = neighbour.id, _label(neighbour)
    return receipt_output(memory.unlink(space, found.id, other), f"Unlinked {_label(found)} from {label}.")


@commands.in_space
def alias(memory: "Memory", space: str, name: str, alias: str) -> Output:
    """Say that two names mean one entity. Either may be new."""
    return receipt_output(memory.alias(space, name, alias), f"{name!r} and {alias!r} now mean one entity.")


@commands.in_space
def review(
    memory: "Memory",
    space: str,
    proposal: Annotated[str | None, typer.Argument(help="By id or title. Without one, list them.")] = None,
    accept: Annotated[bool | None, typer.Option("--accept/--refuse", show_default=False)] = None,
) -> Output:
    """List the proposed merges, or accept or refuse one."""
    from nucleate.schemas import limits

    if (proposal is None) != (accept is None):
        raise UsageError("Name a proposal with --accept or --refuse, or give neither to list them.")
    if proposal is not None:
        found = the_one(nodes_named(memory, space, proposal, ["proposals"]), space, proposal)
        verdict = f"{'Accepted' if accept else 'Refused'}: {title_of(found)}"
        return receipt_output(memory.review(space, found.id, accept=bool(accept)), verdict)
    waiting = memory.browse(space, "proposals", limit=limits.PAGE_ITEMS)
    rows = ((title_of(each), getattr(each, "why", ""), short_id(each.id)) for each in waiting)
    if_empty = f"Nothing waits for review in {space!r}."
    return Output(waiting, table(("Proposal", "Why", "Id"), rows, if_empty=if_empty))


def _look_up(memory: "Memory", space: str, named: str, kind: str | None) -> "Node":
    """An entity, its concept and its episode often share a title, so the first kind that matches is taken."""
    found = nodes_named(memory, space, named, kinds_for(kind))
    chosen = the_one([each for each in found if each.type == found[0].type], space, named)
    if others := sorted({each.type for each in found} - {chosen.type}):
        note(f"This is the {chosen.type}. --kind chooses another of that name: {', '.join(others)}.")
    return chosen


def _first_of(node: "Node", *fields: str) -> str:
    return next((str(value) for field in fields if (value := getattr(node, field, None))), "")


def _as_cell(value: object) -> object:
    if isinstance(value, dict):
        value = [f"{key} ({each})" for key, each in value.items()]
    return ", ".join(map(str, value)) if isinstance(value, list) else value


def _label(node: "Node") -> str:
    return f"the {node.type} {title_of(node)!r}"


def _history_table(rewrites: list["Rewrite"]) -> Callable[[], None]:
    rows = (
        (each.at, each.action, each.why, short_id(each.node), each.other and short_id(each.other), each.cause)
        for each in rewrites
    )
    return table(
        ("When", "Rewrite", "Why", "Node", "With", "Event"), rows, if_empty="Nothing has changed yet."
    )
