"""What goes into an index, and what comes out."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple


class Document(NamedTuple):
    """A text to be found by its `key`. `at` is in the space's zone."""

    key: int | str
    text: str
    at: datetime
    speaker: str | None = None
    thread: str | None = None
    kind: str = "chat"
    tags: Sequence[str] = ()


class Filter(NamedTuple):
    """Which documents may be returned. The others still lend their words to their neighbours."""

    since: datetime | None = None
    until: datetime | None = None
    """Exclusive."""
    kinds: Collection[str] = ()
    """Any of these. Empty allows every kind."""
    tags: Collection[str] = ()
    """All of these."""
    thread: str | None = None
    speaker: str | None = None
    """The whole name, in any case."""


ANYWHERE = Filter()


class Match(NamedTuple):
    """A document that was found. With neither flag, only its neighbours or its date led to it."""

    key: int | str
    score: float
    """From 0 to 1. The first match has how fully the query was met, and the rest fall away from it."""
    by_words: bool
    """It shares the query's telling words, or has the speaker and time that are all it asks for."""
    by_meaning: bool
    """Its own vector, or the vectors of its words, agree with the query."""


def seconds_of(moment: datetime, name: str) -> float:
    """Seconds since 1970. A naive time would be read in the host's zone, so it is refused."""
    if moment.utcoffset() is None:
        raise ValueError(f"{name}={moment.isoformat()} has no zone; give it the space's zone as its tzinfo")
    return moment.timestamp()
