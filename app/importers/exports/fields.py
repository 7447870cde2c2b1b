"""Read a message's fields without trusting their types."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, time

from nucleate.importers.exports.conversations import Fields
from nucleate.importers.message import Message
from nucleate.importers.source import ImportedRecord, Source
from nucleate.schemas import InvalidEventError
from nucleate.schemas.moments import read_moment

NUMBER = re.compile(r"\s*[0-9]{9,14}(?:\.[0-9]*)?\s*")


def fields_of(value: object) -> Fields:
    return value if isinstance(value, dict) else {}


def list_of(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def text_of(*values: object) -> str:
    """The first that is a string or a number, and is not empty."""
    for value in values:
        if isinstance(value, str | int | float) and not isinstance(value, bool) and value != "":
            return str(int(value) if isinstance(value, float) and value.is_integer() else value)
    return ""


def texts_of(*values: object) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(text_of, values))))


def moment_of(source: Source, fields: Fields, *names: str) -> datetime | None:
    """The first of these fields that is filled in."""
    for name in names:
        if value := fields.get(name):
            try:
                moment = read_moment(
                    float(value) if isinstance(value, str) and NUMBER.fullmatch(value) else value
                )
            except (ValueError, OverflowError) as error:
                raise InvalidEventError("invalid", f"{name!r}: {error}") from None
            return source.placed(moment if isinstance(moment, datetime) else datetime.combine(moment, time()))
    return None


def required_moment(source: Source, fields: Fields, *names: str) -> datetime:
    if moment := moment_of(source, fields, *names):
        return moment
    raise _lacking(names[0])


def require(fields: Fields, *names: str) -> None:
    """Without this, a message whose text stands under another name would pass for an empty one."""
    if fields.keys().isdisjoint(names):
        raise _lacking(names[0])


def _lacking(name: str) -> InvalidEventError:
    return InvalidEventError("invalid", f"the message has no {name!r}; export the file again")


def each(
    source: Source, records: Iterable[tuple[int, object]], read: Callable[[str, Fields], Message | None]
) -> Iterator[ImportedRecord | Message]:
    """`read` gets a record's origin and fields, and gives None for one that is no message."""
    for line, record in records:
        try:
            if not isinstance(record, dict):
                raise InvalidEventError("invalid", "a message is a JSON object, and this is not")
            if message := read(source.origin(line), record):
                yield message
        except InvalidEventError as error:
            yield source.refused(line, json.dumps(record).encode(), error)
