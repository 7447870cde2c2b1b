"""Printing what became of a command. A refusal ends the command with an error."""

from typing import TYPE_CHECKING

from nucleate.cli.output import UsageError, describe, print_json, say

if TYPE_CHECKING:
    from nucleate.schemas import Receipt


def show_receipt(receipt: "Receipt", as_json: bool, done: str) -> None:
    """`done` is said only if nothing was refused."""
    if as_json:
        print_json(receipt)
    if receipt.rejected:
        raise UsageError(f"Refused: {receipt.rejected[0].reason}.")
    if done and not as_json:
        say(done)
        if receipt.deletion:
            say(receipt.deletion.describe())


def show_signals(receipt: "Receipt", as_json: bool) -> None:
    show_receipt(receipt, as_json, "\n".join(map(describe, receipt.signals)))


def show_recorded(receipt: "Receipt", as_json: bool) -> None:
    """With the event's id, which is what `forget` takes."""
    lines = [*map(describe, receipt.signals), *(f"Recorded as {each}." for each in receipt.accepted)]
    show_receipt(receipt, as_json, "\n".join(lines))
