"""A `[[source]]` of nucleate.toml, and how it turns a record of a team's own topic into an event."""

import codecs
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator
from pydantic_core import from_json

from nucleate.schemas import Activity, Calendar, Chat, Event, InvalidEventError
from nucleate.schemas.decoding import validate
from nucleate.schemas.events import BaseEvent
from nucleate.streams.kafka.field_rules import (
    CONDITION_KEYS,
    VALUE,
    Condition,
    FieldPath,
    FieldRule,
    UnmappedError,
    as_text,
    look_up,
)

TYPES: dict[str, type[BaseEvent]] = {"chat": Chat, "calendar": Calendar, "activity": Activity}
"""Commands are left out: a record of another system must not be able to erase a space."""

NESTED = ("meta", "data")
RULE_KEYS = set(FieldRule.model_fields)
GUESSED_KEYS = {"equals", "eq", "ne", "in", "not_in", "contains", "matches", "regex", "gt", "lt", "any"}
"""Operators that a user may guess at. Read as a step of a path, one would silently filter out all."""

STARTS = {"earliest": "beginning", "start": "beginning", "latest": "end"}

RECORD_BYTES = 4 * 1024 * 1024
REGISTRY_HEADER_BYTES = 5
"""Confluent's serializers put a zero byte and a schema's number before the JSON."""

REQUIRED = ("space", "text", "uid")
TEXTS = (
    *("space", "id", "text", "speaker", "thread", "reply_to", "forwarded_from"),
    *("uid", "title", "location", "source"),
)
LISTS = ("tags", "attendees", "rdates", "exdates")
TIMES = ("at", "start", "end", "due", "recurrence_id")
EPOCH_TEXT = re.compile(r"[0-9]{9,19}(?:\.[0-9]{1,9})?")
MICROSECONDS_FROM, NANOSECONDS_FROM = 1e14, 1e17


class TopicSource(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    topic: str = Field(pattern=r"^[A-Za-z0-9._-]{1,249}$")
    type: Literal["chat", "calendar", "activity"] = "chat"
    start: Literal["beginning", "end"] = "beginning"
    fields: dict[str, FieldRule]
    filter: dict[FieldPath, Condition] = {}

    @field_validator("topic", mode="before")
    @classmethod
    def _trim(cls, given: object) -> object:
        return given.strip() if isinstance(given, str) else given

    @field_validator("type", "start", mode="before")
    @classmethod
    def _read_keyword(cls, given: object) -> str:
        word = str(given).strip().lower()
        return STARTS.get(word, word)

    @field_validator("fields", mode="before")
    @classmethod
    def _flatten_fields(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        flat: dict[str, object] = {}
        for spelled, rule in given.items():
            name, dot, member = str(spelled).partition(".")
            name = name.strip().lower() + dot + member
            if name in NESTED and isinstance(rule, dict) and not rule.keys() <= RULE_KEYS:
                flat |= {f"{name}.{key}": each for key, each in rule.items()}
            else:
                flat[name] = rule
        return flat

    @field_validator("filter", mode="before")
    @classmethod
    def _flatten_filter(cls, given: object) -> object:
        return dict(_conditions(given, "")) if isinstance(given, dict) else given

    @model_validator(mode="after")
    def _fit_the_type(self) -> Self:
        known = {name: field for name, field in TYPES[self.type].model_fields.items() if name != "type"}
        for name in self.fields:
            outer, dot, _ = name.partition(".")
            if outer not in known or (dot and outer not in NESTED):
                raise ValueError(f"a {self.type} event has no field {name[:40]!r}; it has {', '.join(known)}")
            if dot and outer in self.fields:
                raise ValueError(f"give {outer} whole or by its members, not both")
        if missing := [
            name for name, field in known.items() if field.is_required() and name not in self.fields
        ]:
            raise ValueError(f"[source.fields] must say where to find {' and '.join(missing)}")
        return self


def _conditions(table: dict[str, object], prefix: str) -> Iterator[tuple[str, object]]:
    """TOML reads `author.bot = false` as a table in a table."""
    for name, value in table.items():
        if isinstance(value, dict) and value.keys().isdisjoint(CONDITION_KEYS | GUESSED_KEYS):
            yield from _conditions(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def map_record(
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
    return as_text(found) if field in TEXTS and isinstance(found, int | float) else found


def _moment(found: object) -> object:
    """Events take seconds and milliseconds. Other systems also count finer, or write the number as text."""
    number = float(found) if isinstance(found, str) and EPOCH_TEXT.fullmatch(found) else found
    if isinstance(number, int | float) and MICROSECONDS_FROM <= number < 1000 * NANOSECONDS_FROM:
        return number / (1e9 if number >= NANOSECONDS_FROM else 1e6)
    return number
