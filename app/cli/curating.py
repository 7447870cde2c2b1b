"""The commands that put the graph in order."""

from typing import TYPE_CHECKING, Annotated

import typer

from nucleate.cli.naming import (
    TITLED,
    KindOption,
    NodeArgument,
    kinds_for,
    nodes_named,
    short_id,
    the_one,
    title_of,
    unknown,
)
from nucleate.cli.options import DataOption, JsonOption, SpaceOption, chosen_space, open_memory
from nucleate.cli.output import UsageError, print_json, print_table
from nucleate.cli.receipts import show_receipt

if TYPE_CHECKING:
    from nucleate.schemas import Node

MERGEABLE = ("entities", "concepts")


def _called(node: "Node") -> str:
    return f"the {node.type} {title_of(node)!r}"


def merge(
    node: NodeArgument,
    other: NodeArgument,
    kind: KindOption = None,
    space: SpaceOption = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Make two concepts, or two entities, one. NODE stays, and OTHER resolves to it."""
    with open_memory(data) as memory:
        name, kinds = chosen_space(memory, space), kinds_for(kind) if kind else MERGEABLE
        by_kind = [[nodes_named(memory, name, each, [one]) for each in (node, other)] for one in kinds]
        for side, named in enumerate((node, other)):
            if not any(pair[side] for pair in by_kind):
                raise unknown(name, named)
        # Where only one kind has both names, that is the one that was meant.
        fitting = [pair for pair in by_kind if all(pair) and pair[0][0].type == pair[1][0].type] or by_kind
        heir, gone = (
            the_one([*{each.id: each for pair in fitting for each in pair[side]}.values()], name, named)
            for side, named in enumerate((node, other))
        )
        receipt = memory.merge(name, heir.id, gone.id)
    show_receipt(receipt, as_json, f"Merged {_called(gone)} into {_called(heir)}.")


def rename(
    node: NodeArgument,
    title: str,
    kind: KindOption = None,
    space: SpaceOption = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Give a concept, entity, episode or saga a title that stays."""
    with open_memory(data) as memory:
        name = chosen_space(memory, space)
        found = the_one(nodes_named(memory, name, node, kinds_for(kind) if kind else TITLED), name, node)
        show_receipt(memory.rename(name, found.id, title), as_json, f"Renamed {_called(found)} to {title!r}.")


def unlink(
    node: NodeArgument,
    other: Annotated[str, typer.Argument(help="Another node, or the id of one of NODE's events.")],
    kind: KindOption = None,
    space: SpaceOption = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Remove the edges between a node and another node or an event."""
    with open_memory(data) as memory:
        name, kinds = chosen_space(memory, space), kinds_for(kind)
        found = the_one(nodes_named(memory, name, node, kinds), name, node)
        called = f"the event {other!r}"
        if other not in getattr(found, "evidence", ()):
            far = the_one(nodes_named(memory, name, other, kinds), name, other)
            other, called = far.id, _called(far)
        receipt = memory.unlink(name, found.id, other)
    show_receipt(receipt, as_json, f"Unlinked {_called(found)} from {called}.")


def alias(
    name: str, alias: str, space: SpaceOption = None, data: DataOption = None, as_json: JsonOption = False
) -> None:
    """Say that two names mean one entity. Either may be new."""
    with open_memory(data) as memory:
        receipt = memory.alias(chosen_space(memory, space), name, alias)
    show_receipt(receipt, as_json, f"{name!r} and {alias!r} now mean one entity.")


def review(
    proposal: Annotated[str | None, typer.Argument(help="By id or title. Without one, list them.")] = None,
    accept: Annotated[bool | None, typer.Option("--accept/--refuse", show_default=False)] = None,
    space: SpaceOption = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the proposed merges, or accept or refuse one."""
    from nucleate.schemas import limits

    if (proposal is None) != (accept is None):
        raise UsageError("Name a proposal with --accept or --refuse, or give neither to list them.")
    with open_memory(data) as memory:
        name = chosen_space(memory, space)
        if proposal is not None:
            found = the_one(nodes_named(memory, name, proposal, ["proposals"]), name, proposal)
            verdict = f"{'Accepted' if accept else 'Refused'}: {title_of(found)}"
            return show_receipt(memory.review(name, found.id, accept=bool(accept)), as_json, verdict)
        waiting = memory.browse(name, "proposals", limit=limits.PAGE_ITEMS)
    if as_json:
        return print_json(waiting)
    rows = ((title_of(each), getattr(each, "why", ""), short_id(each.id)) for each in waiting)
    return print_table(("Proposal", "Why", "Id"), rows, if_empty=f"Nothing waits for review in {name!r}.")
