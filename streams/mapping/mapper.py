"""From a record of a team's own topic to an event."""

import codecs
import re
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic_core import from_json

from nucleate.schemas import Event, InvalidEventError
from nucleate.schemas.decoding import validate
from nucleate.streams.mapping.paths import VALUE, look_up, spelling
from nucleate.streams.mapping.rules import UnmappedError
from nucleate.streams.mapping.source import TopicSource

RECORD_BYTES = 4 * 1024 * 1024
REGISTRY_HEADER_BYTES = 5
"""Confluent's serializers put a zero byte and a schema's number before the JSON."""

REQUIRED = ("space", "text", "uid")
TEXTS = ("space", "id", "text", "speaker", "thread", "reply_to", "uid", "title", "location", "source")
LISTS = ("tags", "attendees", "rdates", "exdates")
TIMES = ("at", "start", "end", "due", "recurrence_id")
EPOCH_TEXT = re.compile(r"[0-9]{9,19}(?:\.[0-9]{1,9})?")
MICROSECONDS_FROM, NANOSECONDS_FROM = 1e14, 1e17


def mapped(
    sources: Sequence[TopicSource], value: bytes | None, about: Mapping[str, object], name: str
) -> Event | None:
    """The event by the first source whose filter takes the record, or None if none does.

    `about` has the record's `$key` and the like, and `name` is its id unless the source gives one.
    """
    envelope = {**about, VALUE: _parsed(value)}
    for source in sources:
        if all(condition.holds(look_up(envelope, path)) for path, condition in source.filter.items()):
            return _event(source, envelope, name)
    return None


def _parsed(value: bytes | None) -> object:
    if not value:
        raise InvalidEventError("empty", "the record has no value")
    if len(value) > RECORD_BYTES:
        raise InvalidEventError("too_large", f"a source's record is at most {RECORD_BYTES // 2**20} MiB")
    text = value[REGISTRY_HEADER_BYTES:] if value[0] == 0 else value.removeprefix(codecs.BOM_UTF8)
    try:
        return from_json(text)
    except ValueError as error:
        raise InvalidEventError("not_json", f"not JSON: {error}") from None


def _event(source: TopicSource, envelope: object, name: str) -> Event:
    fields: dict[str, Any] = {"type": source.type, "id": name}
    problems = []
    for field, rule in source.fields.items():
        try:
            found = rule.apply(envelope)
        except UnmappedError as error:
            problems.append(f"{field!r}: {error}")
            continue
        outer, _, member = field.partition(".")
        if found is None:
            problems += [f"{field!r}: the record has nothing at {rule.origin}"] * (field in REQUIRED)
        elif member:
            fields.setdefault(outer, {})[member] = found
        else:
            fields[field] = _fitted(field, found)
    if problems:
        raise InvalidEventError("invalid", "; ".join(problems), fields)
    try:
        return validate(fields)
    except InvalidEventError as error:
        reason = str(error)
        for field, rule in source.fields.items():
            reason = reason.replace(f"{field!r}:", f"{field!r} (from {rule.origin}):")
        raise InvalidEventError(error.code, reason, fields) from None


def _fitted(field: str, found: object) -> object:
    """Make the conversions that have only one reading."""
    if field in LISTS:
        return found if isinstance(found, list) else [found]
    if field in TIMES:
        return _moment(found)
    if field in ("text", "description") and isinstance(found, list):
        return "\n".join(found) if all(isinstance(part, str) for part in found) else found
    return spelling(found) if field in TEXTS and isinstance(found, int | float) else found


def _moment(found: object) -> object:
    """Events take seconds and milliseconds. Other systems also count finer, or write the number as text."""
    number = float(found) if isinstance(found, str) and EPOCH_TEXT.fullmatch(found) else found
    if isinstance(number, int | float) and MICROSECONDS_FROM <= number < 1000 * NANOSECONDS_FROM:
        return number / (1e9 if number >= NANOSECONDS_FROM else 1e6)
    return number
