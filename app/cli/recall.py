"""The commands that ask a memory something, with or without a language model."""

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from nucleate.cli.lookup import optional_moment, plural_of, short_id
from nucleate.cli.options import Commands, DataOption, JsonOption, SpaceOption, open_memory
from nucleate.cli.output import Output, UsageError, inert, note, print_json, say, table

if TYPE_CHECKING:
    from nucleate.memory import Memory
    from nucleate.schemas import Enrichment, Hit, Hop

EVIDENCE_SHOWN = 5
HOP_CHARACTERS = 40

CountOption = Annotated[int, typer.Option("-k", "--limit", help="At most this many hits.")]
MomentOption = Annotated[str | None, typer.Option(help="A date or a time, also in words.")]

commands = Commands()


@commands.in_space
def recall(
    memory: "Memory",
    space: str,
    query: Annotated[list[str], typer.Argument(help="Plain text. After --, it may start with a hyphen.")],
    k: CountOption = 10,
    mode: Annotated[str, typer.Option(help="keyword, semantic, hybrid or deep.")] = "hybrid",
    only: Annotated[
        list[str] | None, typer.Option(help="events, concepts, entities, episodes, sagas, intents…")
    ] = None,
    since: MomentOption = None,
    until: MomentOption = None,
    types: Annotated[list[str] | None, typer.Option("--type", help="Only these event types.")] = None,
    tags: Annotated[list[str] | None, typer.Option("--tag", help="All of these.")] = None,
    thread: Annotated[str | None, typer.Option(help="Only this thread.")] = None,
    speaker: Annotated[str | None, typer.Option(help="Only this speaker.")] = None,
    current_thread: Annotated[str | None, typer.Option(help="Favour this thread and its topic.")] = None,
    min_score: Annotated[float, typer.Option(help="From 0 to 1.")] = 0.0,
) -> Output:
    """Find the events and nodes that fit a query, with how each may be used."""
    hits = memory.recall(
        space,
        " ".join(query),
        k=k,
        mode=cast("Any", mode.lower()),
        only=[plural_of(kind.strip()) for each in only or () for kind in each.split(",")],
        since=optional_moment(memory, space, since, prefer="past"),
        until=optional_moment(memory, space, until, prefer="past"),
        types=types or (),
        tags=tags or (),
        thread=thread,
        speaker=speaker,
        current_thread=current_thread,
        min_score=min_score,
    )
    return _hits_output(hits, f"Nothing in {space!r} fits that.")


@commands.in_space
def ask(
    memory: "Memory", space: str, question: Annotated[str, typer.Argument(help="In plain words.")]
) -> Output:
    """Answer a question from what is recalled, and cite it. Without a model, print the evidence."""
    answer = memory.ask(space, question)
    rows = [
        (hit.at.date(), hit.byline or hit.type, hit.text, hit.id) for hit in answer.cited or answer.evidence
    ]
    evidence = table(("When", "From", "Evidence", "Id"), rows, if_empty="Nothing was recalled.")
    return Output(answer, f"{answer.text}\n" if answer.text else partial(note, answer.note), evidence)


@commands.in_space
def context(
    memory: "Memory",
    space: str,
    max_tokens: Annotated[int, typer.Option(min=0, help="The prompt's budget.")] = 1000,
) -> Output:
    """Print a space's context window, ready for a prompt."""
    snapshot = memory.context(space)
    return Output(snapshot, snapshot.to_prompt(max_tokens))


@commands.in_space
def prompt(
    memory: "Memory",
    space: str,
    message: Annotated[
        list[str] | None, typer.Argument(help="By default, the thread's latest.", show_default=False)
    ] = None,
    thread: Annotated[str | None, typer.Option(help="The conversation that is under way.")] = None,
    max_tokens: Annotated[int, typer.Option(min=0, help="The prompt's budget.")] = 1500,
    mark: Annotated[bool, typer.Option("--mark", help="Record what it recalls as used.")] = False,
) -> Output:
    """Print what an assistant should be told before it answers a message."""
    text = " ".join(message) if message else None
    made = memory.prompt(space, text, thread=thread, max_tokens=max_tokens, mark=mark)
    return Output(made, made.text)


@commands.in_space
def adjacent(memory: "Memory", space: str, topic: list[str], k: CountOption = 10) -> Output:
    """List what is related to a topic, but has seldom been mentioned."""
    hits = memory.adjacent(space, " ".join(topic), k=k)
    return _hits_output(hits, f"Nothing unexplored borders that in {space!r}.")


@commands.command()
def enrich(
    follow: Annotated[bool, typer.Option("--follow", help="Go on as events arrive, until stopped.")] = False,
    status: Annotated[bool, typer.Option("--status", help="Only print what is pending, and usage.")] = False,
    limit: Annotated[int | None, typer.Option(min=0, help="Stop after this many requests.")] = None,
    space: SpaceOption = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Have a language model read what is pending, by default in every space. Exit with 1 if it is blocked."""
    if follow and (status or limit is not None):
        raise UsageError("--follow takes neither --status nor --limit.")
    with open_memory(data) as memory:
        if follow:
            return _keep_enriching(memory, space, as_json)
        progress = memory.enrichment(space) if status else memory.enrich(space, limit=limit)
        usage = memory.usage()
    rows = [(each.day, each.requests, each.failures, each.tokens, each.budget) for each in usage]
    days = table(("Day", "Requests", "Failures", "Tokens", "Budget"), rows, if_empty="No usage yet.")
    Output(progress.model_dump() | {"usage": usage}, _enrichment_line(progress), days).print(as_json)
    if progress.trouble and (progress.pending or progress.undescribed) and not status:
        raise typer.Exit(1)
    return None


def _hits_output(hits: list["Hit"], if_empty: str) -> Output:
    return Output(hits, "\n".join(inert(line) for hit in hits for line in _hit_lines(hit)) or if_empty)


def _hit_lines(hit: "Hit") -> list[str]:
    is_event = hit.type == "event"
    who = hit.byline if is_event else hit.type.capitalize()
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


def _keep_enriching(memory: "Memory", space: str | None, as_json: bool) -> None:
    from nucleate.integrations.enricher import Enricher

    def report(progress: "Enrichment") -> None:
        if progress.written:
            print_json(progress, indent=None) if as_json else say(_enrichment_line(progress))

    memory.enrich(space, limit=0)  # refuses a missing model or a bad name, which the loop would outlast
    with suppress(KeyboardInterrupt):
        Enricher(memory, space=space, on_pass=report).run()


def _enrichment_line(progress: "Enrichment") -> str:
    parts = [
        f"Annotations written: {progress.written}." if progress.written else "",
        f"Messages pending: {progress.pending}. Titles and summaries pending: {progress.undescribed}.",
        progress.trouble if progress.model else "No language model is configured.",
        f"Requests resume at {progress.resumes_at:%Y-%m-%d %H:%M:%S} UTC." if progress.resumes_at else "",
    ]
    return " ".join(filter(None, parts))
