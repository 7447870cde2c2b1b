"""The base class of the tools, and the caller that a tool runs for."""

import inspect
from abc import abstractmethod
from collections.abc import Callable
from itertools import islice
from typing import Annotated, Any, ClassVar, Literal, NamedTuple
from zoneinfo import ZoneInfo

from mcp import types
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema, model_validator

from nucleate.memory import Memory
from nucleate.schemas import limits
from nucleate.schemas.decoding import PROBLEMS_SHOWN
from nucleate.schemas.moments import Moment
from nucleate.service.keys import OWNER, Key

Text = Annotated[str, Field(min_length=1, max_length=limits.ARGUMENT_CHARACTERS)]
When = Annotated[Moment, WithJsonSchema({"type": "string", "examples": ["2025-06-09", "2025-06-09T20:30"]})]
Texts = Annotated[
    list[Text], Field(fail_fast=True), BeforeValidator(lambda each: [each] if isinstance(each, str) else each)
]


class Tool(BaseModel):
    """A subclass names the tool. Its docstring is the description, and its fields are the arguments."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)
    effect: ClassVar[Literal["reads", "searches", "writes", "destroys"]] = "reads"

    @abstractmethod
    def run(self, memory: Memory, space: str, zone: ZoneInfo) -> str:
        """The result, for a prompt. A `ValueError` tells the model what to do differently."""

    @model_validator(mode="before")
    @classmethod
    def _drop_blanks(cls, given: dict[str, Any]) -> dict[str, Any]:
        """Models fill the arguments that they do not need with null or nothing."""
        filled = {name: value for name, value in given.items() if value not in (None, "")}
        # Validation reports every unknown argument, and a few are enough to say what is wrong.
        known = cls.model_fields
        kept = [
            *filled.keys() & known,
            *islice((name for name in filled if name not in known), PROBLEMS_SHOWN),
        ]
        return {name: filled[name] for name in kept}

    @classmethod
    def name(cls) -> str:
        return cls.__name__.removesuffix("Tool").lower()

    @classmethod
    def writes(cls) -> bool:
        return cls.effect in ("writes", "destroys")

    @classmethod
    def described(cls) -> types.Tool:
        schema = cls.model_json_schema()
        properties = {name: _plain(each) for name, each in schema["properties"].items()}
        return types.Tool(
            name=cls.name(),
            description=" ".join(inspect.cleandoc(cls.__doc__ or "").split()),
            input_schema={"type": "object", "properties": properties, "required": schema.get("required", [])},
            annotations=types.ToolAnnotations(
                read_only_hint=not cls.writes(),
                destructive_hint=cls.effect == "destroys",
                open_world_hint=False,
            ),
        )


def _plain(field: dict[str, Any]) -> dict[str, Any]:
    """The list of tools is in every prompt, so it leaves out what tells a model nothing."""
    merged = field | next(iter(field.get("anyOf", ())), {})
    if "items" in merged:
        merged["items"] = _plain(merged["items"])
    noise = ("anyOf", "title", "minLength", "maxLength")
    return {
        name: value for name, value in merged.items() if name not in noise and value not in (None, "", [])
    }


class Caller(NamedTuple):
    """A connection opens one space. No tool takes another, so a model cannot be talked into one."""

    space: str
    key: Key = OWNER
    is_admitted: Callable[[], bool] = lambda: True
    """False once its key is revoked, or the server is stopping."""
