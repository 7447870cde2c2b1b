"""A Reading as an event's row holds it: `[reader, clauses, quotes]`, without the empty parts at the end.

A clause is `[start, stop, acts, spans]`, and a span is `[start, stop]`.
"""

from collections.abc import Iterator
from typing import Annotated

from pydantic import ConfigDict, Field, TypeAdapter
from pydantic_core import from_json, to_json

from nucleate.language.reader.reading import CERTAIN, Act, Reading, Span, SpanKind, TaggedClause
from nucleate.schemas import limits

SPANNED_FACTOR = 32
"""A Reading's spans may cover its text this many times, so that folding it takes linear time."""

Whole = Annotated[int, Field(ge=0, le=limits.COUNT)]
Percent = Annotated[int, Field(ge=0, le=CERTAIN)]
Spans = Annotated[list[tuple[Whole, Whole]], Field(fail_fast=True)]
Clauses = Annotated[
    list[tuple[Whole, Whole, dict[Act, Percent], dict[SpanKind, Spans]]], Field(fail_fast=True)
]

SHAPE: TypeAdapter[object] = TypeAdapter(
    tuple[Whole] | tuple[Whole, Clauses] | tuple[Whole, Clauses, Spans],
    config=ConfigDict(strict=True, defer_build=True),
)


def packed(reading: Reading) -> str:
    clauses = [(*each.span, each.acts, each.spans) for each in reading.clauses]
    length = 3 if reading.quotes else 2 if clauses else 1
    return to_json((reading.reader, clauses, reading.quotes)[:length]).decode()


def unpacked(stored: str) -> Reading:
    reader, *parts = from_json(stored)
    clauses, quotes = [*parts, (), ()][:2]
    tagged = [
        TaggedClause(
            Span(start, stop), acts, {kind: tuple(map(Span._make, at)) for kind, at in spans.items()}
        )
        for start, stop, acts, spans in clauses
    ]
    return Reading(reader, tuple(tagged), tuple(map(Span._make, quotes)))


def checked(untrusted: object, text: str) -> Reading:
    """Unpack JSON from outside the store. It raises a `ValueError` unless that is a Reading of this text."""
    SHAPE.validate_json(stored := to_json(untrusted).decode())
    reading = unpacked(stored)
    spans = list(_spans_of(reading))
    if not all(start <= stop <= len(text) for start, stop in spans):
        raise ValueError("a span of the reading is outside the text")
    if sum(stop - start + 1 for start, stop in spans) > SPANNED_FACTOR * (len(text) + 1):
        raise ValueError("the reading is too large for the text")
    return reading


def _spans_of(reading: Reading) -> Iterator[Span]:
    yield from reading.quotes
    for clause in reading.clauses:
        yield clause.span
        for pieces in clause.spans.values():
            yield from pieces
