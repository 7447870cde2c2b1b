"""The rules of a `[[source]]`: how a field gets its value from a record, and how a filter matches."""

import json
import re
from collections.abc import Iterator
from functools import cache
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, JsonValue, model_validator

ENVELOPE = ("$key", "$headers", "$topic", "$partition", "$offset")
VALUE = "$"
EVERY = slice(None)
STEP = re.compile(r"""\.?(?:\[(-?\d{1,9})\]|\[(\*)\]|\["([^"]*)"\]|\['([^']*)'\])|\.([^.\[\]]+)""")

PathStep = str | int | slice

SLOT = re.compile(r"\{([^{}]+)\}")
SHOWN_CHARACTERS = 60
CONDITION_KEYS = {"is", "not", "exists"}


@cache
def steps_of(path: str) -> tuple[PathStep, ...]:
    """Parse a path. It starts at the record's envelope, whose member `$` is the record's value."""
    spelled, at = "." + path.strip(), 0
    steps: list[PathStep] = []
    while at < len(spelled):
        if not (step := STEP.match(spelled, at)):
            raise ValueError(f"{path[:60]!r} is not a path such as author.name, items[0].sku or tags[*]")
        index, every, *names = step.groups()
        steps.append(int(index) if index else EVERY if every else "".join(filter(None, names)))
        at = step.end()
    return tuple(steps if steps[0] in (VALUE, *ENVELOPE) else [VALUE, *steps])


def look_up(envelope: object, path: str) -> object:
    """The value at a path, or None. A path with `[*]` gives a list."""
    steps = steps_of(path)
    found = [each for each in _follow(envelope, steps) if each is not None]
    return (found or None) if EVERY in steps else next(iter(found), None)


def _follow(value: object, steps: tuple[PathStep, ...]) -> Iterator[object]:
    if not steps:
        yield value
        return
    step, rest = steps[0], steps[1:]
    if isinstance(value, list):
        if isinstance(step, str) and step.isascii() and step.isdigit():
            step = int(step)
        if isinstance(step, slice):
            for item in value:
                yield from _follow(item, rest)
        elif isinstance(step, int) and -len(value) <= step < len(value):
            yield from _follow(value[step], rest)
    elif isinstance(value, dict) and isinstance(step, str):
        # Log shippers flatten their names, as in {"service.name": "api"}.
        while step not in value and rest and isinstance(rest[0], str):
            step, rest = f"{step}.{rest[0]}", rest[1:]
        if step in value:
            yield from _follow(value[step], rest)


def as_text(value: object) -> str:
    """A value as text. Maps and filters compare by it, since TOML's keys can only be text."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


class UnmappedError(ValueError):
    """A record has a value that its rule has no answer for."""


def _checked(path: str) -> str:
    steps_of(path)
    return path


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


FieldPath = Annotated[str, AfterValidator(_checked)]
TextSet = Annotated[frozenset[str], BeforeValidator(lambda value: set(map(as_text, _listed(value))))]


class FieldRule(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    path: Annotated[tuple[FieldPath, ...], BeforeValidator(_listed)] = ()
    """The first of these that the record has."""

    template: str | None = None
    value: JsonValue = None
    map: dict[str, JsonValue] | None = None
    default: JsonValue = None

    @model_validator(mode="before")
    @classmethod
    def _spell_out(cls, given: object) -> object:
        if isinstance(given, str) and SLOT.search(given):
            return {"template": given}
        return {"path": given} if isinstance(given, str | list) else given

    @model_validator(mode="after")
    def _have_one_origin(self) -> Self:
        if [bool(self.path), self.template is not None, self.value is not None].count(True) != 1:
            raise ValueError("give one of path, template and value")
        for path in SLOT.findall(self.template or ""):
            steps_of(path)
        return self

    @property
    def origin(self) -> str:
        return " or ".join(self.path) or self.template or f"the value {as_text(self.value)}"

    def apply(self, envelope: object) -> object:
        found = self._found(envelope)
        if found is None:
            return self.default
        return list(map(self._mapped, found)) if isinstance(found, list) else self._mapped(found)

    def _found(self, envelope: object) -> object:
        if self.template is not None:
            values = {path: look_up(envelope, path) for path in SLOT.findall(self.template)}
            whole = None not in values.values()
            return SLOT.sub(lambda slot: as_text(values[slot[1]]), self.template) if whole else None
        values_found = (look_up(envelope, path) for path in self.path)
        return next((each for each in values_found if each not in (None, "")), self.value)

    def _mapped(self, found: object) -> object:
        if self.map is None:
            return found
        if (mapped := self.map.get(as_text(found), self.default)) is None:
            shown = as_text(found)[:SHOWN_CHARACTERS]
            raise UnmappedError(f"{self.origin} is {shown!r}, which its map lacks; add it, or a default")
        return mapped


class Condition(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    among: TextSet | None = Field(default=None, alias="is")
    outside: TextSet = Field(default=frozenset(), alias="not")
    exists: bool | None = None

    @model_validator(mode="before")
    @classmethod
    def _spell_out(cls, given: object) -> object:
        if isinstance(given, dict) and not given.keys() <= CONDITION_KEYS:
            raise ValueError("a condition is a value, a list of values, or a table of is, not and exists")
        return given if isinstance(given, dict | cls) else {"is": given}

    def holds(self, found: object) -> bool:
        """A list is one of the values when any of its items is."""
        values = set() if found is None else set(map(as_text, _listed(found)))
        wanted = self.among is None or not values.isdisjoint(self.among)
        return wanted and values.isdisjoint(self.outside) and self.exists in (None, bool(values))
