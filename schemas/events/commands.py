"""Commands: events that change a space's settings, intents or graph, and are not nodes of the graph."""

from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Field, ValidationInfo, field_validator, model_validator

from nucleate.schemas import limits
from nucleate.schemas.contract import Contract
from nucleate.schemas.events.base import Command, Label, Name
from nucleate.schemas.events.observations import Role
from nucleate.schemas.events.records import Sentence
from nucleate.schemas.moments import Moment, QuietHours
from nucleate.schemas.nodes.base import Priority
from nucleate.schemas.profile import Profile

__all__ = [
    "Action",
    "Alias",
    "Annotation",
    "Configure",
    "Erase",
    "Feedback",
    "Forget",
    "FoundFact",
    "FoundIntent",
    "Merge",
    "Rebuild",
    "Recalled",
    "Rename",
    "Separate",
    "Unlink",
]

Eagerness = Literal["low", "normal", "high"]
Verdict = Literal["accept", "dismiss", "snooze", "modify", "done"]

Phrase = Annotated[str, Field(max_length=limits.PHRASE_CHARACTERS, pattern=r"\w")]


class Configure(Command):
    """Change those of the space's settings that are given. `timezone` replaces the space's zone."""

    type: Literal["configure"] = "configure"
    guessed: bool = Field(default=False, description="`timezone` is a guess, which replaces no known zone.")
    day_first: bool | None = None
    owner: Name | None = None
    assistant: Name | None = None
    eagerness: Eagerness | None = None
    quiet_hours: QuietHours | None = None
    daily_budget: int | None = Field(default=None, ge=0, le=10_000)
    nudges: bool | None = None
    profile: Profile | None = None
    keep_days: int | None = Field(
        default=None, ge=0, le=100_000, description="Forget messages older than this. 0 keeps them for ever."
    )


class Feedback(Command):
    """The owner's word on an intent."""

    type: Literal["feedback"] = "feedback"
    intent: Label
    verdict: Verdict
    until: Moment | None = Field(default=None, description="For `snooze`.")
    title: Label | None = Field(default=None, description="For `modify`, like `due` and `priority`.")
    due: Moment | None = None
    priority: Priority | None = None

    @model_validator(mode="after")
    def _fit_the_verdict(self) -> Self:
        if (self.verdict == "modify") != bool(self.title or self.due or self.priority):
            raise ValueError("'modify' needs a title, due or priority, and no other verdict takes one")
        if self.until and self.verdict != "snooze":
            raise ValueError("only 'snooze' takes 'until'")
        return self


class Action(Command):
    """An agent has started on an intent, or reports how it went."""

    type: Literal["action"] = "action"
    intent: Label
    status: Literal["started", "succeeded", "failed"]
    agent: Label | None = None
    result: str | None = Field(default=None, max_length=limits.RESULT_CHARACTERS)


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


class Rebuild(Command):
    """Fold the space again from its stored events."""

    type: Literal["rebuild"] = "rebuild"
    reread: bool = Field(default=False, description="Have today's reader read its messages anew first.")


class Forget(Command):
    """Remove the events that fit every selector that is given, and all that was derived from them."""

    type: Literal["forget"] = "forget"
    events: list[Label] | None = Field(default=None, min_length=1, fail_fast=True, description="Their ids.")
    thread: Label | None = None
    tag: Label | None = None
    imported: Label | None = Field(default=None, description="The absolute path of an ingested file.")
    types: list[Label] | None = Field(
        default=None, min_length=1, fail_fast=True, description="Narrows the other selectors."
    )
    since: datetime | None = Field(default=None, description="The earliest `at`.")
    until: datetime | None = Field(default=None, description="Exclusive.")
    expired: bool = Field(
        default=False, description="In place of selectors: what `keep_days` no longer keeps."
    )

    @field_validator("since", "until", mode="before")
    @classmethod
    def _place_bound(cls, value: object, info: ValidationInfo) -> datetime | None:
        return cls._place_in_time(value, info)

    @model_validator(mode="after")
    def _select_something(self) -> Self:
        selectors = self.events, self.thread, self.tag, self.imported, self.since
        if self.expired and (any(selectors) or self.types):
            raise ValueError("'expired' takes no selector but 'until'")
        if not (any(selectors) or self.until or self.expired):
            raise ValueError("name what to forget: events, a thread, a tag, an import, or since and until")
        if self.since and self.until and self.until <= self.since:
            raise ValueError("'until' is exclusive, so it must be later than 'since'")
        return self


class Erase(Command):
    """Remove all that the space holds."""

    type: Literal["erase"] = "erase"


class FoundFact(Contract):
    model_config = ConfigDict(frozen=True, extra="forbid")

    subject: Phrase = Field(description='"I" and "my …" are the speaker\'s.')
    predicate: Phrase
    object: Phrase
    ended: bool = Field(default=False, description="The message says that it holds no more.")


class FoundIntent(Contract):
    model_config = ConfigDict(frozen=True, extra="forbid")

    title: Phrase
    quote: Sentence = Field(description="The words of the message that state it.")
    due: Moment | None = None


class Annotation(Command):
    """The facts and intents in one message, or a title and summary for a node.

    For a message, `at`, `timezone`, `speaker`, `role` and `thread` are that message's. It goes when any of
    its evidence is forgotten or corrected.
    """

    type: Literal["annotation"] = "annotation"
    evidence: list[Label] = Field(
        min_length=1, max_length=limits.EVIDENCE_IDS, description="Ids of all the events that were read."
    )
    model: Label | None = None
    generation: int | None = Field(default=None, ge=0, description="Refuse it unless this is the space's.")

    speaker: Label | None = None
    role: Role = "user"
    thread: Label | None = None
    facts: list[FoundFact] = Field(default=[], max_length=limits.FINDINGS)
    intents: list[FoundIntent] = Field(default=[], max_length=limits.FINDINGS)

    node: Label | None = Field(default=None, description="A concept, an episode or a saga.")
    title: Phrase | None = None
    summary: Sentence | None = None

    @model_validator(mode="after")
    def _be_of_one_kind(self) -> Self:
        if bool(self.node) != bool(self.title) or (self.summary and not self.node):
            raise ValueError("a `node` needs a `title`, and a `title` or `summary` needs a `node`")
        if (self.facts or self.intents) and (self.node or len(self.evidence) > 1 or not self.at):
            raise ValueError("`facts` and `intents` need one message as `evidence`, its `at`, and no `node`")
        return self


AnyCommand = (
    Configure
    | Feedback
    | Action
    | Merge
    | Separate
    | Rename
    | Unlink
    | Alias
    | Recalled
    | Rebuild
    | Forget
    | Erase
    | Annotation
)
