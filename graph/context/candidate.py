"""What competes for a place in the context window."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime

from nucleate.graph.space import Space
from nucleate.language.vectors import Vector

LINE_CHARACTERS = 200


@dataclass(slots=True)
class Candidate:
    id: str
    type: str
    text: str
    last_at: datetime
    priority: float
    """How much a node of its type is worth, from 0 to 1."""

    urgency: float = 0.0
    """From 0 to 1. At 1 it is due or overdue, and comes before all else."""

    prior: float = 1.0
    """Its share of PageRank's random jumps."""

    vector: Vector | None = None
    fleeting: bool = False
    """It belongs in the immediate band or nowhere."""


Source = Callable[[Space, datetime], Iterable[Candidate]]
SOURCES: list[Source] = []


def source(offer: Source) -> Source:
    """Register a function that offers a bounded number of candidates, given the space's local time."""
    SOURCES.append(offer)
    return offer


def one_line(text: str) -> str:
    """Users' text on one short line, where it cannot pass for a heading or another item."""
    line = " ".join(text[: 4 * LINE_CHARACTERS].split())
    return line if len(line) <= LINE_CHARACTERS else line[: LINE_CHARACTERS - 1].rstrip() + "…"
