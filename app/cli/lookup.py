"""Turning what a user types into what an operation takes: a title into an id, and words into a time."""

from collections.abc import Callable, Sequence
from datetime import date, datetime, timedelta, timezone
from typing import TYPE_CHECKING, Annotated, Literal
from zoneinfo import ZoneInfo

import typer

from nucleate.cli.output import UsageError

if TYPE_CHECKING:
    from nucleate.memory import Memory
    from nucleate.schemas import Configuration, Node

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
    """A node's title, which the types of node keep in different fields."""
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
    """The id of the intent that is named. A title names a closed intent only if no live one matches."""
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


def optional_moment(
    memory: "Memory", space: str, text: str | None, *, prefer: Literal["future", "past"] = "future"
) -> date | None:
    return parse_moment(text, memory.configure(space), prefer=prefer) if text else None


def parse_moment(
    text: str, configuration: "Configuration", *, prefer: Literal["future", "past"] = "future"
) -> date:
    """A date or a time as it is written in a file, or as one says it: "friday 9am"."""
    from nucleate.language import find_times
    from nucleate.schemas.moments import read_moment

    try:
        return read_moment(text)
    except ValueError as error:
        now = datetime.now(ZoneInfo(configuration.timezone or "UTC"))
        found = find_times(text, now, day_first=configuration.day_first, prefer=prefer)
        if len(found) != 1:
            raise UsageError(str(error)) from None
    start = found[0].start
    if found[0].grain not in ("time", "part"):
        return start.date()
    if configuration.timezone and not configuration.timezone_guessed:
        return start
    # "9am" goes without an offset, so that it follows when the zone is set. "In 2 hours" is the same
    # moment in every zone.
    nearby = now.astimezone(timezone((now.utcoffset() or timedelta()) + timedelta(seconds=1)))
    elsewhere = find_times(text, nearby, day_first=configuration.day_first, prefer=prefer)
    return start if [each.start for each in elsewhere] == [start] else start.replace(tzinfo=None)
