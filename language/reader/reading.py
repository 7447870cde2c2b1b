"""A Reading: what a message says, as typed data. It depends on the text alone, and is stored with the event.

It holds only offsets and whole numbers, so every machine folds it in the same way.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self

Act = Literal[
    "none",
    "remind",
    "alarm",
    "own",
    "plan",
    "request",
    "due",
    "ack",
    "decline",
    "about",
    "progress",
    "postpone",
    "done",
    "cancel",
    "trouble",
    "pretend",
    "resume",
]
"""What the writer of a clause does, whoever that is. `training/LABELS.md` defines each act and span."""

TASK_ACTS: tuple[Act, ...] = ("remind", "alarm", "own", "plan", "request", "due")
"""The acts that state a task. Only their clauses have spans."""

SpanKind = Literal["task", "verb", "not", "time", "person"]

CERTAIN = 100
"""Probabilities are in per cent."""


class Span(NamedTuple):
    """Offsets in the text, in characters."""

    start: int
    stop: int


@dataclass(frozen=True, slots=True)
class TaggedClause:
    span: Span
    acts: dict[Act, int]
    """The probability of each act. Those that round to 0 are left out."""

    spans: dict[SpanKind, tuple[Span, ...]]
    """The pieces of each kind, in order."""


@dataclass(frozen=True, slots=True)
class Reading:
    reader: int
    """The version of the reader that made it."""

    clauses: tuple[TaggedClause, ...] = ()
    """The writer's own clauses. Small talk has none."""

    quotes: tuple[Span, ...] = ()
    """Words that the writer only passes on, or wants work done on."""

    def moved(self, offset: Callable[[int], int]) -> Self:
        """The same Reading for a text in which each offset has moved."""

        def move(spans: tuple[Span, ...]) -> tuple[Span, ...]:
            return tuple(Span(offset(start), offset(stop)) for start, stop in spans)

        clauses = tuple(
            TaggedClause(
                move((each.span,))[0], each.acts, {kind: move(at) for kind, at in each.spans.items()}
            )
            for each in self.clauses
        )
        return replace(self, clauses=clauses, quotes=move(self.quotes))
