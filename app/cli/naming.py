"""Naming a node as one would type it: by the start of its id, or by its title."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from nucleate.cli.output import UsageError

if TYPE_CHECKING:
    from nucleate.memory import Memory
    from nucleate.schemas import Node

MATCHES_NAMED = 5
HASH_SHOWN = 8
TITLED = ("entities", "concepts", "episodes", "sagas")

NodeArgument = Annotated[str, typer.Argument(help="Its id, the start of that, or words from its title.")]
KindOption = Annotated[
    str | None, typer.Option("--kind", help="Look for the title only among these, such as concepts.")
]


def short_id(node_id: str) -> str:
    prefix, _, digest = node_id.rpartition("-")
    return f"{prefix}-{digest[:HASH_SHOWN]}"


def title_of(node: "Node") -> str:
    """Each type of node has its own word for it."""
    if hasattr(node, "predicate"):
        return " ".join(str(getattr(node, part)) for part in ("subject", "predicate", "object"))
    return str(getattr(node, "title", "") or getattr(node, "text", ""))


def plural_of(kind: str) -> str:
    """Kinds are plurals, and the singular is understood too."""
    kind = kind.lower()
    return kind if kind.endswith("s") else f"{kind[:-1]}ies" if kind.endswith("y") else f"{kind}s"


def kinds_for(kind: str | None) -> Sequence[str]:
    from nucleate.queries.nodes import kinds

    return [plural_of(kind)] if kind else list(dict.fromkeys([*TITLED, *sorted(kinds())]))


def nodes_named(memory: "Memory", space: str, named: str, kinds: Sequence[str]) -> list["Node"]:
    """The best matches, in the order of `kinds`. A cluster that is still forming gives way to a concept."""
    from nucleate.schemas import limits

    known = memory.node(space, named)
    if known and named.startswith(known.id.rpartition("-")[0] + "-"):
        return [known]
    nodes = [node for kind in kinds for node in memory.browse(space, kind, limit=limits.PAGE_ITEMS)]
    words = named.strip().casefold()
    fits: list[Callable[[Node], bool]] = [
        lambda node: _begins_id(named, node),
        lambda node: words == title_of(node).casefold() or (known is not None and node.id == known.id),
        lambda node: words in title_of(node).casefold(),
    ]
    found = next(filter(None, (list(filter(each, nodes)) for each in fits)), []) if words else []
    formed = {node.type for node in found if getattr(node, "status", "") != "forming"}
    return [node for node in found if getattr(node, "status", "") != "forming" or node.type not in formed]


def unknown(space: str, named: str) -> UsageError:
    return UsageError(f"{space!r} has nothing of that kind called {named!r}. `nucleate browse` lists nodes.")


def the_one(found: Sequence["Node"], space: str, named: str) -> "Node":
    if not found:
        raise unknown(space, named)
    if len(found) > 1:
        hint = " Give an id, or --kind." if len({each.type for each in found}) > 1 else ""
        raise UsageError(f"{named!r} could be any of {len(found)} nodes: {_choices(found)}.{hint}")
    return found[0]


def intent_named(memory: "Memory", space: str, named: str) -> str:
    """Its id. By its title, a closed one is meant only if no live one fits."""
    from nucleate.schemas.nodes.base import LIVE_INTENTS

    intents = memory.intents(space, status="all") if named.strip() else []
    titled = [each for each in intents if named.casefold() in each.title.casefold()]
    live = [each for each in titled if each.status in LIVE_INTENTS]
    found = [each for each in intents if _begins_id(named, each)] or live or titled
    if not found:
        raise UsageError(f"{space!r} has no intent {named!r}. `nucleate intents --status all` lists them.")
    return the_one(found, space, named).id


def holding(memory: "Memory", space: str, kind: str, entity: str | None = None) -> list["Node"]:
    """The nodes of a kind, such as "pins", that still hold."""
    from nucleate.schemas import limits

    nodes = memory.browse(space, kind, entity=entity, limit=limits.PAGE_ITEMS)
    return [node for node in nodes if getattr(node, "status", "") == "holds"]


def holding_named(memory: "Memory", space: str, kind: str, named: str) -> str:
    """The id of the one that holds, and is named by its id or by words of its title in any order."""
    nodes, words = holding(memory, space, kind), named.casefold().split()
    found = [each for each in nodes if _begins_id(named, each)] or [
        each for each in nodes if words and all(word in title_of(each).casefold() for word in words)
    ]
    if not found:
        choices = _choices(nodes) or "There are none."
        raise UsageError(f"None of the {kind} that hold in {space!r} is {named!r}. {choices}")
    return the_one(found, space, named).id


def _begins_id(named: str, node: "Node") -> bool:
    """Without its hyphen, a word such as "i" would name every node of a type."""
    return "-" in named and node.id.startswith(named)


def _choices(nodes: Sequence["Node"]) -> str:
    return "; ".join(f"{short_id(each.id)} {title_of(each)}" for each in nodes[:MATCHES_NAMED])
