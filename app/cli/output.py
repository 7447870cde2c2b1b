"""Printing. Users' text never reaches the terminal as markup or control codes."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

    from nucleate.schemas import Receipt, Signal

CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
PIPED_COLUMNS = 200
EXPLAINED = (".merged", ".split", ".faded", ".revived")


class UsageError(ValueError):
    """The command cannot do what was asked."""


class Output:
    """A command's result: `value` for --json, or else `parts`, each a text or a call that prints.

    The `error` is raised after either has been printed.
    """

    def __init__(
        self, value: object, *parts: str | Callable[[], None], error: Exception | None = None
    ) -> None:
        self._value, self._parts, self._error = value, parts, error

    def print(self, as_json: bool) -> None:
        for part in [partial(print_json, self._value)] if as_json else self._parts:
            say(part) if isinstance(part, str) else part()
        if self._error:
            raise self._error


def receipt_output(receipt: "Receipt", text: str) -> Output:
    """The text if the space accepted the command, or else an error with the reason."""
    if receipt.rejected:
        return Output(receipt, error=UsageError(f"Refused: {receipt.rejected[0].reason}."))
    deletion = receipt.deletion.describe() if receipt.deletion else ""
    return Output(receipt, *filter(None, (text, deletion)))


def signals_output(receipt: "Receipt") -> Output:
    return receipt_output(receipt, "\n".join(map(describe, receipt.signals)))


def recorded_output(receipt: "Receipt") -> Output:
    """The signals, and the event's id, which is what `forget` takes."""
    lines = [*map(describe, receipt.signals), *(f"Recorded as {each}." for each in receipt.accepted)]
    return receipt_output(receipt, "\n".join(lines))


def table(headings: Sequence[str], rows: Iterable[Sequence[object]], *, if_empty: str) -> Callable[[], None]:
    return partial(_print_table, headings, rows, if_empty)


def inert(text: str) -> str:
    """One line in which every control character is spelled out."""
    return CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def console(*, errors: bool = False) -> "Console":
    from rich.console import Console

    width = None if (sys.stderr if errors else sys.stdout).isatty() else PIPED_COLUMNS
    return Console(stderr=errors, markup=False, emoji=False, highlight=False, width=width)


def say(text: str) -> None:
    print("\n".join(map(inert, text.split("\n"))), flush=True)


def note(text: str) -> None:
    """Print to standard error something that is not the command's result."""
    print(inert(text), file=sys.stderr, flush=True)


def print_json(value: object, *, indent: int | None = 2) -> None:
    from pydantic_core import to_jsonable_python

    print(json.dumps(value, indent=indent, default=to_jsonable_python), flush=True)


def _print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], if_empty: str) -> None:
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in headings:
        table.add_column(heading, overflow="fold")
    for row in rows:
        table.add_row(*(inert(_cell(value)) for value in row))
    console().print(table if table.row_count else inert(if_empty))


def _cell(value: object) -> str:
    if isinstance(value, datetime):
        return f"{value:%a %Y-%m-%d %H:%M}"
    return "" if value is None else f"{value:.2f}" if isinstance(value, float) else str(value)


def subject_of(signal: "Signal") -> str:
    """Its node's title, with the reason where that alone would not say what happened."""
    title = "" if signal.type == "calendar.clash" else getattr(signal.node, "title", "")
    if not title:
        return signal.why
    return f"{title}: {signal.why}" if signal.type.endswith(EXPLAINED) else title


def describe(signal: "Signal") -> str:
    """A signal in one line."""
    parts = [signal.type, signal.nudge.text if signal.nudge else subject_of(signal)]
    if signal.density is not None and signal.threshold is not None:
        parts.append(f"(density {signal.density:.2f}, threshold {signal.threshold:.2f})")
    return inert(" ".join(filter(None, parts)))
