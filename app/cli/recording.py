"""What the commands that put something on record share."""

from typing import TYPE_CHECKING, Annotated

import typer

from nucleate.cli.output import UsageError, describe, print_json, say

if TYPE_CHECKING:
    from nucleate.memory import Memory
    from nucleate.schemas import Receipt

MATCHES_NAMED = 5
SEARCHED = 10_000

AgentOption = Annotated[str | None, typer.Option(help="Who records it.")]


def holding_id(memory: "Memory", space: str, kind: str, named: str) -> str:
    """Of the one node of a kind, such as "pins", that holds and is named by its id or words of its title."""
    nodes = [each.model_dump() for each in memory.browse(space, kind, limit=SEARCHED)]
    nodes, words = [each for each in nodes if each["status"] == "holds"], named.casefold().split()
    found = [each for each in nodes if "-" in named and each["id"].startswith(named)] or [
        each for each in nodes if words and all(word in each["title"].casefold() for word in words)
    ]
    if len(found) == 1:
        return str(found[0]["id"])
    choices = "; ".join(f"{each['id']} {each['title']}" for each in (found or nodes)[:MATCHES_NAMED])
    if found:
        raise UsageError(f"{named!r} could be any of {len(found)} {kind}: {choices}")
    raise UsageError(
        f"None of the {kind} that hold in {space!r} is {named!r}. {choices or 'There are none.'}"
    )


def show(receipt: "Receipt", as_json: bool) -> None:
    if as_json:
        print_json(receipt)
    elif receipt.accepted:
        say("\n".join([*map(describe, receipt.signals), f"Recorded as {receipt.accepted[0]}."]))
    if receipt.rejected:
        raise UsageError(f"Refused: {receipt.rejected[0].reason}.")
