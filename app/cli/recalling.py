"""The commands that ask a memory something."""

from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from nucleate.cli.naming import plural_of, short_id
from nucleate.cli.options import DataOption, JsonOption, SpaceOption, chosen_space, open_memory, typed_moment
from nucleate.cli.output import inert, print_json, say

if TYPE_CHECKING:
    from nucleate.schemas import Hit, Hop

EVIDENCE_SHOWN = 5
HOP_CHARACTERS = 40

CountOption = Annotated[int, typer.Option("-k", "--limit", help="At most this many hits.")]
MomentOption = Annotated[str | None, typer.Option(help="A date or a time, also in words.")]


def recall(
    query: Annotated[list[str], typer.Argument(help="Plain text. After --, it may start with a hyphen.")],
    k: CountOption = 10,
    mode: Annotated[str, typer.Option(help="keyword, semantic, hybrid or deep.")] = "hybrid",
    only: Annotated[
        list[str] | None, typer.Option(help="events, concepts, entities, episodes, sagas, intents…")
    ] = None,
    since: MomentOption = None,
    until: MomentOption = None,
    types: Annotated[list[str] | None, typer.Option("--type", help="Of event: any of these.")] = None,
    tags: Annotated[list[str] | None, typer.Option("--tag", help="All of these.")] = None,
    thread: Annotated[str | None, typer.Option(help="Only this thread.")] = None,
    speaker: Annotated[str | None, typer.Option(help="Only this speaker.")] = None,
    current_thread: Annotated[str | None, typer.Option(help="Favour this thread and its topic.")] = None,
    min_score: Annotated[float, typer.Option(help="From 0 to 1.")] = 0.0,
    space: SpaceOption = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find the events and nodes that fit a query, with how each may be used."""
    with open_memory(data) as memory:
        name = chosen_space(memory, space)
        start, end = (
            typed_moment(each, memory.configure(name), prefer="past") if each else None
            for each in (since, until)
        )
        hits = memory.recall(
            name,
            " ".join(query),
            k=k,
            mode=cast("Any", mode.lower()),
            only=[plural_of(kind.strip()) for each in only or () for kind in each.split(",")],
            since=start,
            until=end,
            types=types or (),
            tags=tags or (),
            thread=thread,
            speaker=speaker,
            current_thread=current_thread,
            min_score=min_score,
        )
    _print_hits(hits, as_json, f"Nothing in {name!r} fits that.")


def adjacent(
    topic: list[str],
    k: CountOption = 10,
    space: SpaceOption = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """List what borders a topic, but has hardly been spoken of."""
    with open_memory(data) as memory:
        hits = memory.adjacent(name := chosen_space(memory, space), " ".join(topic), k=k)
    _print_hits(hits, as_json, f"Nothing unexplored borders that in {name!r}.")


def prompt(
    message: Annotated[
        list[str] | None, typer.Argument(help="By default, the thread's latest.", show_default=False)
    ] = None,
    thread: Annotated[str | None, typer.Option(help="The conversation that is under way.")] = None,
    max_tokens: Annotated[int, typer.Option(min=0, help="The prompt's budget.")] = 1500,
    mark: Annotated[bool, typer.Option("--mark", help="Record what it recalls as used.")] = False,
    space: SpaceOption = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print what an assistant should be told before it answers a message."""
    with open_memory(data) as memory:
        said = " ".join(message) if message else None
        made = memory.prompt(
            chosen_space(memory, space), said, thread=thread, max_tokens=max_tokens, mark=mark
        )
    return print_json(made) if as_json else say(made.text)


def _print_hits(hits: list["Hit"], as_json: bool, if_empty: str) -> None:
    if as_json:
        return print_json(hits)
    return say("\n".join(inert(line) for hit in hits for line in _lines(hit)) or if_empty)


def _lines(hit: "Hit") -> list[str]:
    is_event = hit.type == "event"
    who = hit.speaker if is_event else hit.type.capitalize()
    about = [hit.use, f"{hit.at:%Y-%m-%d %H:%M}", hit.id if is_event else short_id(hit.id)]
    if hit.thread:
        about.append(f"in {hit.thread}")
    if not is_event and hit.evidence:
        earlier = "…, " * (len(hit.evidence) > EVIDENCE_SHOWN)
        about.append(f"from {earlier}{', '.join(hit.evidence[-EVIDENCE_SHOWN:])}")
    if hit.corrected_by:
        about.append(f"corrected by {hit.corrected_by}")
    text = " ".join(hit.text.split())
    lines = [f"{hit.score:.2f}  {f'{who}: {text}' if who else text}", f"      {' | '.join(about)}"]
    return lines + [f"      path: {' '.join(map(_hop, hit.path))}"] * (len(hit.path) > 1)


def _hop(hop: "Hop") -> str:
    text = hop.text if len(hop.text) <= HOP_CHARACTERS else f"{hop.text[: HOP_CHARACTERS - 1]}…"
    return f'{f"-{hop.edge.value}-> " if hop.edge else ""}{hop.type} "{text}"'
