"""Commands that put the graph in order."""

from typing import Literal

from pydantic import Field

from nucleate.schemas import limits
from nucleate.schemas.events.base import Command, Label


class Merge(Command):
    """Make two concepts, or two entities, one. `node` stays, and `other` resolves to it."""

    type: Literal["merge"] = "merge"
    node: Label
    other: Label


class Separate(Command):
    """Two concepts, or two entities, are different things: never merge them, or propose to."""

    type: Literal["separate"] = "separate"
    node: Label
    other: Label


class Rename(Command):
    """Give a concept, entity, episode or saga a title that stays."""

    type: Literal["rename"] = "rename"
    node: Label
    title: Label = Field(pattern=r"\S")


class Unlink(Command):
    """Remove the edges between a node and another node or an event, for good."""

    type: Literal["unlink"] = "unlink"
    node: Label
    other: Label = Field(description="A node's id, or the producer's id of an event.")


class Alias(Command):
    """Two names mean one entity. Either may be new to the space."""

    type: Literal["alias"] = "alias"
    name: Label
    alias: Label


class Recalled(Command):
    """An assistant has used these, which keeps their concepts fresh and the anecdotes from being repeated."""

    type: Literal["recalled"] = "recalled"
    ids: list[Label] = Field(min_length=1, max_length=limits.RECALLED_IDS, description="Of events or nodes.")
