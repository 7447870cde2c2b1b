"""What agents and owners put on record: decisions, tradeoffs, constraints, states, corrections and pins."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from nucleate.schemas import limits
from nucleate.schemas.events.base import BaseEvent, Command, Label

__all__ = ["Constrain", "Correct", "Decide", "Outcome", "Pin", "SetState", "Unpin", "Weigh"]

Confidence = Literal["tentative", "held", "committed"]
Relation = Literal["reinforcement", "shift", "reversal"]
ConstraintVerdict = Literal["held", "broke", "lifted"]
Sentence = Annotated[str, Field(max_length=limits.LABEL_CHARACTERS, pattern=r"\S")]


class Record(BaseEvent):
    """Unlike a command, it is a node of the graph, and the evidence for what it records."""

    agent: Label | None = Field(default=None, description="Who records it.")
    thread: Label | None = None


class PositionEvent(Record):
    summary: Sentence
    topic: Sentence | None = Field(default=None, description="By default, read from the summary.")
    context: str = Field(default="", max_length=limits.RESULT_CHARACTERS, description="Why, or where from.")

    @property
    def wording(self) -> str:
        return "\n".join(filter(None, (self.topic, self.summary, self.context)))


class Decide(PositionEvent):
    """Something was decided."""

    type: Literal["decision"] = "decision"
    confidence: Confidence = "held"
    hint: Relation | None = Field(default=None, description="How it stands to the topic's last decision.")


class Weigh(PositionEvent):
    """A choice is open, or has come up again."""

    type: Literal["tradeoff"] = "tradeoff"
    poles: list[Sentence] = Field(min_length=2, max_length=limits.POLES)


class Constrain(PositionEvent):
    """Something binds. A limit in the summary, such as "no more than £8,000", is checked against amounts."""

    type: Literal["constraint"] = "constraint"


class Outcome(Record):
    """A constraint held, broke or was lifted."""

    type: Literal["outcome"] = "outcome"
    constraint: Label
    verdict: ConstraintVerdict
    note: str = Field(default="", max_length=limits.LABEL_CHARACTERS)

    @property
    def wording(self) -> str:
        return self.note


class SetState(Record):
    """Set a passing condition or, with `state`, update or resolve one."""

    type: Literal["state"] = "state"
    text: Sentence | None = Field(default=None, examples=["has a cold"])
    subject: Sentence | None = Field(default=None, description="By default, the owner.")
    days: float | None = Field(default=None, gt=0, le=limits.STATE_DAYS, description="Until it expires.")
    state: Label | None = Field(default=None, description="The id of the state to change.")
    resolved: bool = False

    @model_validator(mode="after")
    def _name_one(self) -> Self:
        if not (self.text or self.state):
            raise ValueError("give the state's `text`, or the id of a `state`")
        return self

    @property
    def wording(self) -> str:
        return " ".join(filter(None, (self.subject, self.text)))


class Correct(Record):
    """What is right, in place of the events that were wrong and of any fact that it contradicts."""

    type: Literal["correct"] = "correct"
    text: Sentence
    replaces: list[Label] = Field(default=[], max_length=limits.RECALLED_IDS, description="Ids of events.")
    speaker: Label | None = Field(default=None, description='Who "I" is. By default, the owner.')

    @property
    def wording(self) -> str:
        return self.text


class Pin(Record):
    """A note that is always in the context window."""

    type: Literal["pin"] = "pin"
    text: Sentence

    @property
    def wording(self) -> str:
        return self.text


class Unpin(Command):
    """Take a note out of the context window."""

    type: Literal["unpin"] = "unpin"
    pin: Label


AnyRecord = Decide | Weigh | Constrain | Outcome | SetState | Correct | Pin | Unpin
