"""Find where JSON values begin and end without parsing them, so that a bad one spoils no other."""

import re
from collections.abc import Iterator
from typing import NamedTuple

Text = bytes | bytearray

# A string that is never closed ends with its line.
STRING = rb'"(?>(?:[^"\\\n]++|\\.)*)"?'
UNTIL_BRACKET = re.compile(rb'(?>(?:[^"\[\]{}]++|' + STRING + rb")*)")
SCALAR = re.compile(rb"(?:" + STRING + rb'|.)[^,"\[\]{}\n]*+')
GAP = re.compile(rb"(?>(?:[\s,]++|\xef\xbb\xbf|(?://|#|```)[^{}\n]*+(?![{}])|/\*[^{}]{0,1000}?\*/)*)")
NAME = re.compile(rb'"((?>(?:[^"\\\n]++|\\.)*))"\s*+:\s*+')
OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT = b"[]{}"


class Span(NamedTuple):
    start: int
    end: int
    closed: bool = True


def past(pattern: re.Pattern[bytes], text: Text, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position


def value_at(text: Text, start: int) -> Span:
    """The value that begins at `start`. A broken object ends where the next one visibly begins."""
    if not text.startswith((b"{", b"["), start):
        return Span(start, past(SCALAR, text, start))
    opened = bytearray(text[start : start + 1])
    position = start + 1
    while opened:
        previous, position = position, past(UNTIL_BRACKET, text, position)
        if position == len(text):
            return Span(start, position, closed=False)
        if text[position] == OPEN_OBJECT == opened[-1] and _begins_a_record(text[previous:position]):
            return Span(start, position, closed=False)
        _track(opened, text[position])
        position += 1
    return Span(start, position)


def _begins_a_record(before: Text) -> bool:
    """Inside an object, a brace can only follow a colon; at the start of a line it is a new record."""
    content = before.rstrip()
    return b"\n" in before[len(content) :] and not content.endswith(b":")


def _track(opened: bytearray, bracket: int) -> None:
    if bracket == CLOSE_OBJECT:
        del opened[max(opened.rfind(OPEN_OBJECT), 0) :]
    elif bracket != CLOSE_LIST:
        opened.append(bracket)
    elif opened[-1] == OPEN_LIST:
        opened.pop()


def elements(text: Text, start: int) -> Iterator[Span]:
    """The elements of the list that begins at `start`."""
    position = start + 1
    while (position := past(GAP, text, position)) < len(text) and text[position] != CLOSE_LIST:
        yield (element := value_at(text, position))
        position = element.end


def list_at(text: Text, start: int) -> Span:
    end = max((element.end for element in elements(text, start)), default=start + 1)
    end = past(GAP, text, end)
    return Span(start, end + 1) if end < len(text) else Span(start, end, closed=False)


def object_at(text: Text, start: int) -> tuple[Span, dict[str, Span]]:
    """The object that begins at `start`, and its members by lower-case name, as far as it is whole."""
    members: dict[str, Span] = {}
    position = past(GAP, text, start + 1)
    while name := NAME.match(text, position):
        value = (list_at if text.startswith(b"[", name.end()) else value_at)(text, name.end())
        if (key := name[1].decode(errors="replace").strip().lower()) in members:
            break
        members[key] = value
        position = past(GAP, text, value.end)
    closed = text.startswith(b"}", position)
    return Span(start, position + closed, closed), members
