"""What a language model has added. It is on the log, so a replay needs no model."""

from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from nucleate.schemas import limits
from nucleate.schemas.contract import Contract
from nucleate.schemas.events.base import Command, Label
from nucleate.schemas.events.happenings import Role
from nucleate.schemas.events.recording import Sentence
from nucleate.schemas.moments import Moment

Phrase = Annotated[str, Field(max_length=limits.PHRASE_CHARACTERS, pattern=r"\w")]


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
