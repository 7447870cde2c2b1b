"""`nucleate forget` and `nucleate erase`."""

from pathlib import Path
from typing import Annotated

import typer

from nucleate.cli.options import DataOption, JsonOption, SpaceOption, chosen_space, open_memory
from nucleate.cli.output import UsageError, inert
from nucleate.cli.receipts import show_receipt


def forget(
    ids: Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="Events, by their ids.")] = None,
    thread: Annotated[str | None, typer.Option(help="The messages of this thread.")] = None,
    tag: Annotated[str | None, typer.Option(help="The events with this tag.")] = None,
    imported: Annotated[
        Path | None,
        typer.Option(
            "--import", metavar="FILE", help="What was ingested from this file, or from - (a pipe)."
        ),
    ] = None,
    since: Annotated[str | None, typer.Option(help="From this date or time on, such as 2025-06-09.")] = None,
    until: Annotated[str | None, typer.Option(help="Before this date or time.")] = None,
    space: SpaceOption = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Remove the events that fit all that is named, and all that was derived from them."""
    from nucleate.schemas.moments import read_moment

    # Not `typed_moment`: it reads "monday" as the next one, and a wrong guess here cannot be undone.
    start, end = (None if each is None else read_moment(each) for each in (since, until))
    with open_memory(data) as memory:
        name = chosen_space(memory, space)
        receipt = memory.forget(
            name, ids or None, thread=thread, tag=tag, imported=imported, since=start, until=end
        )
    retracted = sum(signal.type == "intent.retracted" for signal in receipt.signals)
    show_receipt(receipt, as_json, f"Forgotten from {name!r}. Intents retracted: {retracted}.")


def erase(
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
    space: SpaceOption = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Remove all that a space holds."""
    with open_memory(data) as memory:
        name = chosen_space(memory, space)
        if not (found := [each for each in memory.spaces() if each.name == name]):
            raise UsageError(f"There is no space {name!r}. `nucleate spaces` lists them.")
        if not yes:
            question = f"Erase {name!r} for good? Events in it: {found[0].events}."
            typer.confirm(inert(question), abort=True, err=True)
        receipt = memory.erase(name)
    show_receipt(receipt, as_json, f"Erased {name!r}.")
