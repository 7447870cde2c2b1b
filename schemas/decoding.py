"""Decoding and validating outside input. Every event enters through here."""

import base64
import codecs
import math
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import islice
from typing import Any, Literal, get_args

from pydantic import ConfigDict, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails, from_json

from nucleate.schemas import limits
from nucleate.schemas.contract import NucleateError
from nucleate.schemas.events import BaseEvent, Event

RejectCode = Literal[
    "empty",
    "too_large",
    "too_deep",
    "not_unicode",
    "not_json",
    "invalid",
    "conflict",
    "wrong_clock",
    "inapplicable",
    "failed",
]

EVENTS: TypeAdapter[Event] = TypeAdapter(Event, config=ConfigDict(defer_build=True))
KEYWORD_FIELDS = ("type", "role", "kind", "status", "verdict", "priority", "eagerness", "confidence", "hint")
PROBLEMS_SHOWN = 3
PROBLEM_CHARACTERS = 500
MOST_PROBLEMS = 1000
"""Listing the problems of a failed validation costs many times as much as finding them."""

MOST_FIELDS = 64
"""No type of event has this many."""

WIDEST_ESCAPE = len(r"\u0000")
WIDEST_SCALAR = len('"2025-06-09T20:30:00.000000+12:00",')

Publishable = Mapping[str, Any] | Event


class InvalidEventError(NucleateError, ValueError):
    """Input that is no event, with what could still be read of it."""

    def __init__(self, code: RejectCode, reason: str, fields: object = None) -> None:
        super().__init__(reason)
        self.code: RejectCode = code
        self.space = _readable(fields, "space", limits.SPACE_CHARACTERS)
        self.event_id = _readable(fields, "id", limits.LABEL_CHARACTERS)


def _readable(fields: object, name: str, longest: int) -> str | None:
    value = fields.get(name) if isinstance(fields, Mapping) else None
    return value if isinstance(value, str) and 0 < len(value) <= longest and value.isprintable() else None


def decode(record: bytes | None, defaults: Mapping[str, str] | None = None) -> Event:
    """Read one JSON record as an event. `defaults` fill the fields that it lacks."""
    if not record:
        raise InvalidEventError("empty", "the record has no value")
    if len(record) > limits.EVENT_BYTES:
        raise _too_large(None)
    try:
        text = record.removeprefix(codecs.BOM_UTF8).decode()
    except UnicodeDecodeError as error:
        raise InvalidEventError("not_unicode", f"byte {error.start} is not UTF-8") from None
    try:
        fields = from_json(text)
    except ValueError as error:
        raise _not_json(str(error).replace("line 1 column", "column")) from None
    return validate(fields, defaults)


def validate(fields: object, defaults: Mapping[str, str] | None = None) -> Event:
    """Check a dict, a CloudEvents envelope or a model, and return it as an event."""
    if isinstance(fields, BaseEvent):
        fields = dict(fields)
    if not isinstance(fields, Mapping):
        raise InvalidEventError("invalid", f"an event is a JSON object, not {_json_name(fields)}")
    if "specversion" in fields:
        fields = _unwrapped(fields)
    most_bytes = _size_bound(fields)
    if len(fields) > MOST_FIELDS:
        fields = _with_few_unknown(_normalized(fields))
    try:
        event = EVENTS.validate_python({**defaults, **fields} if defaults else fields)
    except ValidationError:
        event = _validate_normalized({**(defaults or {}), **_normalized(fields)})
    if most_bytes > limits.EVENT_BYTES and len(event.canonical().encode()) > limits.EVENT_BYTES:
        raise _too_large(fields)
    return event


def validate_all(events: Publishable | Iterable[Publishable]) -> list[Event]:
    """Check one event or many. An error names the index of the event at fault."""
    listed = [events] if isinstance(events, Mapping | BaseEvent | str | bytes) else events
    return [_validate_nth(fields, index) for index, fields in enumerate(listed)]


@lru_cache(maxsize=1024)
def require_name(space: str) -> None:
    """Raise unless this is a valid name for a space."""
    validate({"type": "tick", "space": space})


def _validate_nth(fields: object, index: int) -> Event:
    try:
        return validate(fields)
    except InvalidEventError as error:
        error.args = (f"events[{index}]: {error}",)
        raise


def _validate_normalized(fields: dict[str, object]) -> Event:
    try:
        return EVENTS.validate_python(fields)
    except ValidationError as error:
        if (count := error.error_count()) > MOST_PROBLEMS:
            raise InvalidEventError("invalid", f"{count:,} fields are unknown or wrong", fields) from None
        problems = dict.fromkeys(map(_explain, error.errors(include_url=False)[:PROBLEMS_SHOWN]))
        raise InvalidEventError("invalid", "; ".join(problems), fields) from None


def _with_few_unknown(fields: dict[str, object]) -> dict[str, object]:
    """Validation reports every unknown field, and a few are enough to refuse the event."""
    known = {name for kind in get_args(get_args(Event)[0]) for name in kind.model_fields}
    unknown = islice((name for name in fields if name not in known), PROBLEMS_SHOWN)
    return {name: fields[name] for name in (*sorted(fields.keys() & known), *unknown)}


def _normalized(fields: Mapping[Any, object]) -> dict[str, object]:
    """Accept harmless variations: letter case in names and keywords, and null for an absent field."""
    tidy: dict[str, object] = {}
    for spelled, value in fields.items():
        if (name := str(spelled).strip().lower()) in tidy:
            raise InvalidEventError("invalid", f"{name[:40]!r} is given twice, in different case", fields)
        if name in KEYWORD_FIELDS and isinstance(value, str):
            value = value.strip().lower().replace("-", "_").replace("canceled", "cancelled")
        if value is not None:
            tidy[name] = value
    return tidy


def _unwrapped(envelope: Mapping[str, Any]) -> dict[str, object]:
    data = envelope.get("data")
    if data is None and isinstance(packed := envelope.get("data_base64"), str):
        try:
            data = from_json(base64.b64decode(packed[: 2 * limits.EVENT_BYTES]))
        except ValueError:
            raise InvalidEventError("not_json", "the envelope's data_base64 holds no JSON") from None
    if not isinstance(data, Mapping):
        raise InvalidEventError("invalid", "a CloudEvents envelope must hold an event in `data`", envelope)
    outer = {
        "type": str(envelope.get("type", "")).rpartition(".")[2],
        "id": envelope.get("id"),
        "at": envelope.get("time"),
        "space": envelope.get("subject"),
    }
    return {name: value for name, value in outer.items() if value} | dict(data)


def _size_bound(fields: Mapping[str, object]) -> int:
    """Refuse what JSON cannot carry or the limits forbid, and bound the size of the rest from above."""
    characters = values = 0
    pending: list[tuple[Any, int]] = [(fields, 1)]
    while pending:
        container, level = pending.pop()
        values += len(container)
        if level > limits.NESTING_LEVELS:
            raise _too_deep(fields)
        if values > limits.EVENT_BYTES:
            raise _too_large(fields)
        for value in (*container, *container.values()) if isinstance(container, Mapping) else container:
            if isinstance(value, str):
                characters += len(value)
                if characters > limits.EVENT_BYTES:
                    raise _too_large(fields)
                if not value.isascii():
                    _require_unicode(value, fields)
            elif isinstance(value, Mapping | list | tuple):
                pending.append((value, level + 1))
            elif isinstance(value, int | float):
                _require_number(value, fields)
    return characters * WIDEST_ESCAPE + values * WIDEST_SCALAR


def _require_unicode(text: str, fields: object) -> None:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        reason = f"{text[error.start]!a} is a lone surrogate, half of a character"
        raise InvalidEventError("not_unicode", reason, fields) from None


def _require_number(number: float, fields: object) -> None:
    if isinstance(number, int) and number.bit_length() > 100:
        raise InvalidEventError("invalid", "a number has over 30 digits; send it as a string", fields)
    if not math.isfinite(number):
        raise InvalidEventError("not_json", "NaN and Infinity are not JSON numbers", fields)


def _too_large(fields: object) -> InvalidEventError:
    return InvalidEventError("too_large", f"an event is at most {limits.EVENT_BYTES // 1024} KiB", fields)


def _too_deep(fields: object) -> InvalidEventError:
    return InvalidEventError("too_deep", f"an event nests at most {limits.NESTING_LEVELS} levels", fields)


def _not_json(problem: str) -> InvalidEventError:
    if "recursion limit" in problem:
        return _too_deep(None)
    if "surrogate" in problem or "hex escape" in problem:
        column = problem.rpartition(" at ")[2]
        return InvalidEventError("not_unicode", f"a lone surrogate, half of a character, ends at {column}")
    return InvalidEventError("not_json", f"not JSON: {problem}")


def _json_name(value: object) -> str:
    return {type(None): "null", list: "a list", str: "a string"}.get(type(value), type(value).__name__)


def _explain(error: ErrorDetails) -> str:
    field = repr(str(error["loc"][1])[:40]) if len(error["loc"]) > 1 else "'type'"
    match error["type"]:
        case "missing" | "union_tag_not_found":
            return f"{field} is missing"
        case "union_tag_invalid":
            return f"unknown type {error['ctx']['tag'][:40]!r}; the types are {error['ctx']['expected_tags']}"
        case "extra_forbidden":
            return f"{field} is not a field of a {error['loc'][0]} event; your own fields go under 'meta'"
        case "string_pattern_mismatch":
            return f"{field} {'holds a control character' if error['loc'][1] == 'space' else 'is blank'}"
    problem = error["msg"].removeprefix("Value error, ")[:PROBLEM_CHARACTERS]
    return f"{field}: {problem}" if len(error["loc"]) > 1 else problem
