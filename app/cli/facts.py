"""The commands about facts, corrections, states and pins."""

from typing import TYPE_CHECKING, Annotated

import typer

from nucleate.cli.lookup import holding, holding_named, optional_moment
from nucleate.cli.options import Commands
from nucleate.cli.output import Output, recorded_output, table

if TYPE_CHECKING:
    from nucleate.memory import Memory


commands = Commands()


@commands.in_space
def facts(
    memory: "Memory",
    space: str,
    about: Annotated[str | None, typer.Argument(help="A person or a thing.")] = None,
    as_of: Annotated[str | None, typer.Option(help="Those that held then.", show_default="now")] = None,
    known_to: Annotated[str | None, typer.Option(help="Only from threads that this person was in.")] = None,
    learned_by: Annotated[str | None, typer.Option(help="Only what had been heard by then.")] = None,
) -> Output:
    """List the facts that hold."""
    then, heard = (optional_moment(memory, space, each, prefer="past") for each in (as_of, learned_by))
    found = memory.facts(space, then, about=about, known_to=known_to, learned_by=heard)
    rows = [
        (each.title, each.valid_from.date(), each.valid_until and each.valid_until.date(), len(each.evidence))
        for each in found
    ]
    return Output(found, table(("Fact", "From", "Until", "Evidence"), rows, if_empty="No facts."))


@commands.in_space
def correct(
    memory: "Memory",
    space: str,
    right: Annotated[str, typer.Argument(help='What is so, such as "I live in Eastvale".')],
    wrong: Annotated[
        str | None, typer.Option(help="The id of an event or a node, or words of the wrong messages.")
    ] = None,
    speaker: Annotated[str | None, typer.Option(help='Who "I" is.')] = None,
) -> Output:
    """Correct a memory, or record the correction if no memory matches."""
    return recorded_output(memory.correct(space, right, wrong=wrong, speaker=speaker))


@commands.in_space
def state(
    memory: "Memory",
    space: str,
    text: Annotated[str | None, typer.Argument(help='Such as "has a cold".')] = None,
    subject: Annotated[str | None, typer.Option(help="Whose it is.", show_default="the owner")] = None,
    days: Annotated[float | None, typer.Option(help="Until it expires: at most 90.")] = None,
    update: Annotated[str | None, typer.Option(help="The state to change: its id, or words of it.")] = None,
    resolved: Annotated[bool, typer.Option("--resolved", help="It is over.")] = False,
) -> Output:
    """Set, update or resolve a passing condition. Without one, list those that hold."""
    if text is not None or update or resolved or days is not None:
        state_id = holding_named(memory, space, "states", update) if update else None
        receipt = memory.state(space, text, subject=subject, days=days, state=state_id, resolved=resolved)
        return recorded_output(receipt)
    states = [each.model_dump() for each in holding(memory, space, "states", subject)]
    rows = [(each["title"], each["expires_at"], each["id"]) for each in states]
    return Output(states, table(("State", "Expires", "Id"), rows, if_empty="No states."))


@commands.in_space
def pin(memory: "Memory", space: str, text: Annotated[str, typer.Argument(help="The note.")]) -> Output:
    """Keep a note in the context window."""
    return recorded_output(memory.pin(space, text))


@commands.in_space
def unpin(
    memory: "Memory", space: str, note: Annotated[str, typer.Argument(help="Its id, or words of it.")]
) -> Output:
    """Take a pinned note out of the context window."""
    return recorded_output(memory.unpin(space, holding_named(memory, space, "pins", note)))
