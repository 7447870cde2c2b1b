"""Parsing JSON bodies at a bounded cost.

The parser cannot be interrupted, and a few bytes of JSON can become a hundred in memory. So a large body
is counted before it is parsed, and a large list of events is parsed one event at a time.
"""

import asyncio
import codecs
import re
from collections.abc import Iterator
from typing import Any

from pydantic_core import from_json

from nucleate.http.problems import ProblemError
from nucleate.schemas import limits

LIST_ITEMS = 100_000
MOST_FIELDS = 1000
"""In all the objects of one call's arguments together. Validation reports each unknown one."""

EVENT_VALUES = limits.EVENT_BYTES // 2
"""A value takes at least two bytes, with its comma or bracket."""

SMALL_BYTES = 64 * 1024
PARSER_LEVELS = 256
"""The parser stops at less deep a nesting than this."""

# The closing quote is optional, or an unclosed string would be searched again from each quote inside it.
TOKEN = re.compile(rb'"(?>(?:[^"\\]++|\\.)*)"?|[][{},:]', re.DOTALL)
LIST_START = re.compile(rb"[ \t\r\n]*+\[(?![ \t\r\n]*+])")
COMMA, COLON = b",:"
OPENING, CLOSING = b"[{", b"]}"
TOKENS_A_VALUE = 5
"""Its name, a colon, two brackets and a comma. Only what is not JSON has more."""


def parsed(body: bytes) -> Any:
    """The standard parser lets NaN and half characters in, and recurses without a limit."""
    try:
        return from_json(body.removeprefix(codecs.BOM_UTF8), allow_inf_nan=False)
    except ValueError as error:
        raise _not_json(str(error)) from None


async def require_few_values(body: bytes, most: int) -> None:
    """Refuse arguments with more values, or more fields, than any call takes."""
    if len(body) > MOST_FIELDS:
        await asyncio.to_thread(_count, body, most)


def _count(body: bytes, most: int) -> None:
    values = fields = 0
    for tokens, token in enumerate(TOKEN.finditer(body)):
        mark = body[token.start()]
        values += mark == COMMA or mark in OPENING
        fields += mark == COLON
        if fields > MOST_FIELDS:
            detail = f"The body has over {MOST_FIELDS:,} fields. Send only the arguments of this call."
            raise ProblemError(422, detail, "body")
        if values > most:
            raise ProblemError(422, f"The body has over {most:,} values. Send shorter lists.", "body")
        if tokens > TOKENS_A_VALUE * (values + 1):
            raise _not_json(f"a comma is missing before byte {token.start()}")


def events_in(body: bytes) -> Any:
    """A large body gives an iterator, which does the work: read it in a thread."""
    return parsed(body) if len(body) <= SMALL_BYTES else _each_event(body.removeprefix(codecs.BOM_UTF8))


def _each_event(body: bytes) -> Iterator[Any]:
    opening = LIST_START.match(body)
    start, index = opening.end() if opening else 0, 0
    while True:
        end = _end_of_event(body, start, index)
        if not opening:
            whole = parsed(body)
            yield from whole if isinstance(whole, list) else [whole]
            return
        try:
            event = from_json(body[start:end], allow_inf_nan=False)
        except ValueError as error:
            raise _not_json(f"{error} of events[{index}]") from None
        yield event
        if body[end : end + 1] != b",":
            break
        start, index = end + 1, index + 1
    if body[end:].rstrip(b" \t\r\n") != b"]":
        raise _not_json(f"the list does not end properly at byte {end}")


def _end_of_event(body: bytes, start: int, index: int) -> int:
    """Where the comma or bracket after the value at `start` is, or else the end of the body."""
    depth = values = 0
    for tokens, token in enumerate(TOKEN.finditer(body, start)):
        mark = body[token.start()]
        if depth == 0 and (mark == COMMA or mark in CLOSING):
            return token.start()
        depth += (mark in OPENING) - (mark in CLOSING)
        values += mark == COMMA or mark in OPENING
        if depth > PARSER_LEVELS or tokens > TOKENS_A_VALUE * (values + 1):
            return token.end()  # the parser stops before here, and says what is wrong
        if values > EVENT_VALUES or tokens > limits.EVENT_BYTES:
            place = f"events[{index}]"
            raise ProblemError(413, f"{place}: an event is at most {limits.EVENT_BYTES // 1024} KiB", place)
    return len(body)


def _not_json(problem: str) -> ProblemError:
    return ProblemError(400, f"The body is not JSON: {problem}.", "body")
