"""The commands about facts, corrections, states and pins."""

from typing import Annotated

import typer

from nucleate.cli.naming import holding, holding_named
from nucleate.cli.options import DataOption, JsonOption, SpaceOption, chosen_space, open_memory, typed_moment
from nucleate.cli.output import print_json, print_table
from nucleate.cli.receipts import show_recorded


def facts(
    about: Annotated[str | None, typer.Argument(help="A person or a thing.")] = None,
    as_of: Annotated[str | None, typer.Option(help="Those that held then.", show_default="now")] = None,
    known_to: Annotated[str | None, typer.Option(help="Only from threads that this person was in.")] = None,
    learned_by: Annotated[str | None, typer.Option(help="Only what had been heard by then.")] = None,
    space: SpaceOption = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the facts that hold."""
    with open_memory(data) as memory:
        name = chosen_space(memory, space)
        then, heard = (
            typed_moment(each, memory.configure(name), prefer="past") if each else None
            for each in (as_of, learned_by)
        )
        found = memory.facts(name, then, about=about, known_to=known_to, learned_by=heard)
    if as_json:
        return print_json(found)
    rows = [
        (each.title, each.valid_from.date(), each.valid_until and each.valid_until.date(), len(each.evidence))
        for each in found
    ]
    return print_table(("Fact", "From", "Until", "Evidence"), rows, if_empty="No facts.")


def correct(
    right: Annotated[str, typer.Argument(help='What is so, such as "I live in Eastvale".')],
    wrong: Annotated[
        str | None, typer.Option(help="The id of an event or a node, or words of the wrong messages.")
    ] = None,
    speaker: Annotated[str | None, typer.Option(help='Who "I" is.')] = None,
    space: SpaceOption = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Put a memory right, or record the right one if there was none."""
    with open_memory(data) as memory:
        receipt = memory.correct(chosen_space(memory, space), right, wrong=wrong, speaker=speaker)
    show_recorded(receipt, as_json)


def state(
    text: Annotated[str | None, typer.Argument(help='Such as "has a cold".')] = None,
    subject: Annotated[str | None, typer.Option(help="Whose it is.", show_default="the owner")] = None,
    days: Annotated[float | None, typer.Option(help="Until it expires: at most 90.")] = None,
    update: Annotated[str | None, typer.Option(help="The state to change: its id, or words of it.")] = None,
    resolved: Annotated[bool, typer.Option("--resolved", help="It is over.")] = False,
    space: SpaceOption = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Set, update or resolve a passing condition. Without one, list those that hold."""
    with open_memory(data) as memory:
        name = chosen_space(memory, space)
        if text is not None or update or resolved or days is not None:
            known = holding_named(memory, name, "states", update) if update else None
            receipt = memory.state(name, text, subject=subject, days=days, state=known, resolved=resolved)
            return show_recorded(receipt, as_json)
        held = [each.model_dump() for each in holding(memory, name, "states", subject)]
    if as_json:
        return print_json(held)
    rows = [(each["title"], each["expires_at"], each["id"]) for each in held]
    return print_table(("State", "Expires", "Id"), rows, if_empty="No states.")


def pin(
    text: Annotated[str, typer.Argument(help="The note.")],
    space: SpaceOption = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Keep a note in the context window."""
    with open_memory(data) as memory:
        show_recorded(memory.pin(chosen_space(memory, space), text), as_json)


def unpin(
    note: Annotated[str, typer.Argument(help="Its id, or words of it.")],
    space: SpaceOption = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Take a pinned note out of the context window."""
    with open_memory(data) as memory:
        name = chosen_space(memory, space)
        show_recorded(memory.unpin(name, holding_named(memory, name, "pins", note)), as_json)
