"""What competes for a place in the context window."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from nucleate.graph.quotes import Quote
from nucleate.graph.space import Space
from nucleate.language.vectors import Vector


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
    subject: str = ""
    """Of the candidates with one subject, only the one with the highest priority is shown."""

    quotes: Sequence[Quote] = ()
    """The first of these that the window does not hold yet is added to its text."""

    event: str = ""
    """The event that its text repeats."""

    standing: bool = False
    """It has one of the slots that are set aside, whatever else competes."""

    fleeting: bool = False
    """It belongs in the immediate band or nowhere."""

    brings: Sequence[str] = ()
    """The ids of the candidates that come into the immediate band with it."""


Source = Callable[[Space, datetime], Iterable[Candidate]]
SOURCES: list[Source] = []


def source(offer: Source) -> Source:
    """Register a function that offers a bounded number of candidates, given the space's local time."""
    SOURCES.append(offer)
    return offer
