"""The commands that use the optional language model."""

from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from nucleate.cli.options import DataOption, JsonOption, SpaceOption, chosen_space, open_memory
from nucleate.cli.output import UsageError, note, print_json, print_table, say

if TYPE_CHECKING:
    from nucleate.memory import Memory
    from nucleate.schemas import Enrichment


def ask(
    question: Annotated[str, typer.Argument(help="In plain words.")],
    space: SpaceOption = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Answer a question from what is recalled, and cite it. Without a model, print the evidence."""
    with open_memory(data) as memory:
        answer = memory.ask(chosen_space(memory, space), question)
    if as_json:
        return print_json(answer)
    if answer.text:
        say(f"{answer.text}\n")
    else:
        note(answer.note)
    rows = [
        (hit.at.date(), hit.speaker or hit.type, hit.text, hit.id) for hit in answer.cited or answer.evidence
    ]
    return print_table(("When", "From", "Evidence", "Id"), rows, if_empty="Nothing was recalled.")


def enrich(
    follow: Annotated[bool, typer.Option("--follow", help="Go on as events arrive, until stopped.")] = False,
    status: Annotated[bool, typer.Option("--status", help="Only print what is pending, and usage.")] = False,
    limit: Annotated[int | None, typer.Option(min=0, help="Stop after this many requests.")] = None,
    space: SpaceOption = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Have a language model read what is pending, by default in every space. Exit with 1 if it is held up."""
    if follow and (status or limit is not None):
        raise UsageError("--follow takes neither --status nor --limit.")
    with open_memory(data) as memory:
        if follow:
            return _follow(memory, space, as_json)
        now = memory.enrichment(space) if status else memory.enrich(space, limit=limit)
        usage = memory.usage()
    if as_json:
        print_json(now.model_dump() | {"usage": usage})
    else:
        say(_line(now))
        rows = [(each.day, each.requests, each.failures, each.tokens, each.budget) for each in usage]
        print_table(("Day", "Requests", "Failures", "Tokens", "Budget"), rows, if_empty="No usage yet.")
    if now.trouble and (now.pending or now.undescribed) and not status:
        raise typer.Exit(1)
    return None


def _follow(memory: "Memory", space: str | None, as_json: bool) -> None:
    from nucleate.integrations.enricher import Enricher

    def report(now: "Enrichment") -> None:
        if now.written:
            print_json(now, indent=None) if as_json else say(_line(now))

    memory.enrich(space, limit=0)  # refuses a missing model or a bad name, which the loop would outlast
    with suppress(KeyboardInterrupt):
        Enricher(memory, space=space, on_pass=report).run()


def _line(now: "Enrichment") -> str:
    parts = [
        f"Annotations written: {now.written}." if now.written else "",
        f"Messages pending: {now.pending}. Titles and summaries pending: {now.undescribed}.",
        now.trouble if now.model else "No language model is configured.",
        f"Requests resume at {now.resumes_at:%Y-%m-%d %H:%M:%S} UTC." if now.resumes_at else "",
    ]
    return " ".join(filter(None, parts))
