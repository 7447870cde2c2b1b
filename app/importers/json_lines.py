"""JSON Lines: one event a line, each read as soon as it has arrived."""

import re
from collections.abc import Iterator
from functools import partial

from nucleate.importers.lines import Line, split_lines
from nucleate.importers.source import ImportedRecord, Source
from nucleate.schemas import Event, InvalidEventError
from nucleate.schemas.decoding import decode

OBJECT = re.compile(rb"""\s*\{\s*["'}]""")
COMMENT = re.compile(rb"\s*(?:#|//|```)[^{}]*\Z")
"""With a brace it may be a damaged event, which must not be skipped in silence."""


def is_comment(text: bytes) -> bool:
    return COMMENT.match(text) is not None


def starts_at(line: Line, source: Source) -> bool:
    # What follows an overlong line may lie beyond the opening, and this format recovers best.
    return OBJECT.match(line.text) is not None or (line.overlong and b"\0" not in line.text)


def read(source: Source) -> Iterator[ImportedRecord]:
    defaults = source.defaults
    for line in split_lines(source.chunks()):
        if line.overlong or (line.text.strip() and not is_comment(line.text)):
            yield source.found(line.number, line.text, partial(_event, line.text, defaults))


def _event(text: bytes, defaults: dict[str, str]) -> Event:
    try:
        return decode(text, defaults)
    except InvalidEventError as error:
        if error.code == "not_json" and b"{" not in text:
            raise InvalidEventError("not_json", "not JSON: each line must hold one event, {...}") from None
        raise
