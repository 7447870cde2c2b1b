"""Timelines: `{"timeline_id": ..., "events": [{"event_id", "timestamp", "event_type", "title"}]}`."""

import json
from collections.abc import Collection
from hashlib import sha256

from pydantic_core import from_json

from nucleate.importers.source import DEFAULT_SPACE
from nucleate.schemas import Event, InvalidEventError, limits
from nucleate.schemas.decoding import decode, validate

HASH_DIGITS = 24
FIELD_NAMES = {"'at'": "'timestamp'", "'tags'": "'event_type'", "'id'": "'event_id'"}


def is_timeline(members: Collection[str], names: set[str]) -> bool:
    """Judge by the members of the object around a list, and by the names that its first records use."""
    if "type" in names:
        return False
    return "timeline_id" in members or {"timestamp", "title"} <= names or "event_type" in names


def parse_entry(header: dict[str, str], defaults: dict[str, str], record: bytes) -> Event:
    """`header` has the timeline's `timeline_id` and `source`, if it names them."""
    defaults = {"space": DEFAULT_SPACE, "source": header.get("source", "timeline")} | defaults
    entry = _entry(record)
    fields = {
        "type": "activity",
        "id": _id(header.get("timeline_id"), entry),
        "at": entry.pop("timestamp", None),
        "text": _text(entry.pop("title", ""), entry.pop("description", "")),
        "tags": [kind] if (kind := str(entry.pop("event_type", "")).strip()) else [],
        **{name: value for name in ("source", "space", "timezone") if (value := entry.pop(name, None))},
    }
    entry.pop("event_id", None)
    try:
        return validate(fields | {"data": entry or None}, defaults)
    except InvalidEventError as error:
        reason = str(error)
        for ours, theirs in FIELD_NAMES.items():
            reason = reason.replace(f"{ours}:", f"{theirs}:")
        raise InvalidEventError(error.code, reason, defaults | fields) from None


def _entry(record: bytes) -> dict[str, object]:
    try:
        entry = from_json(record) if len(record) <= limits.EVENT_BYTES else None
    except ValueError:
        entry = None
    if not isinstance(entry, dict):
        # `decode` refuses it too, and says why in the same words as for any other record.
        decode(record)
        raise InvalidEventError("invalid", "a timeline's entry is a JSON object")
    tidy = {name.strip().lower(): value for name, value in entry.items()}
    if len(tidy) < len(entry):
        raise InvalidEventError("invalid", "a field is given twice, in different case")
    return {name: value for name, value in tidy.items() if value is not None}


def _id(timeline_id: str | None, entry: dict[str, object]) -> str:
    """Every timeline numbers its entries from one, so `event_id` alone would collide."""
    if timeline_id and (event_id := entry.get("event_id", "")) != "":
        return f"{timeline_id}:{event_id}"
    content = sha256(json.dumps(entry, sort_keys=True).encode()).hexdigest()[:HASH_DIGITS]
    return f"{timeline_id or 'timeline'}:{content}"


def _text(*parts: object) -> str:
    if not all(isinstance(part, str | int | float) for part in parts):
        raise InvalidEventError("invalid", "'title' and 'description' must be text")
    if not (text := "\n".join(dict.fromkeys(filter(None, (str(part).strip() for part in parts))))):
        raise InvalidEventError("invalid", "a timeline's entry needs a 'title' or a 'description'")
    return text
