"""A `[[source]]` of nucleate.toml."""

from collections.abc import Iterator
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from nucleate.schemas.events import Activity, BaseEvent, Calendar, Chat
from nucleate.streams.mapping.rules import CONDITION_KEYS, Condition, FieldPath, Rule

TYPES: dict[str, type[BaseEvent]] = {"chat": Chat, "calendar": Calendar, "activity": Activity}
"""No commands: a record of another system must not be able to erase a space."""

NESTED = ("meta", "data")
RULE_KEYS = set(Rule.model_fields)
GUESSED_KEYS = {"equals", "eq", "ne", "in", "not_in", "contains", "matches", "regex", "gt", "lt", "any"}
"""Taken for a step of a path, one of these would leave every record out, in silence."""

STARTS = {"earliest": "beginning", "start": "beginning", "latest": "end"}


class TopicSource(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    topic: str = Field(pattern=r"^[A-Za-z0-9._-]{1,249}$")
    type: Literal["chat", "calendar", "activity"] = "chat"
    start: Literal["beginning", "end"] = "beginning"
    fields: dict[str, Rule]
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
