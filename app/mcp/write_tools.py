"""The tools that change the memory."""

from typing import Literal
from uuid import uuid4
from zoneinfo import ZoneInfo

from pydantic import Field

from nucleate.mcp import formatting
from nucleate.mcp.tool import Text, Texts, Tool, When
from nucleate.memory import Memory
from nucleate.schemas.events import Role, Verdict
from nucleate.schemas.events.records import Confidence
from nucleate.schemas.nodes.base import Priority

ID_CHARACTERS = 12
MOST_FORGOTTEN = 200


class RememberTool(Tool):
    """Store one message in the speaker's own words. Plans, deadlines, facts and "that is done" are read from
    it, and the result lists the intents that it raised or closed."""

    effect = "writes"
    text: Text = Field(description='Word for word, such as "I need to return the ladder by Friday".')
    role: Role = Field("user", description="Whose words they are: the user's, yours, or someone else's.")
    speaker: Text | None = Field(None, description="The name, if it is someone else.")
    forwarded_from: Text | None = Field(None, description="Who wrote it, if the speaker only passes it on.")
    thread: Text | None = Field(None, description="A name for this conversation.")
    at: When | None = Field(None, description="When it was said, if not now.")

    def run(self, memory: Memory, space: str, zone: ZoneInfo) -> str:
        event = self.model_dump(exclude_none=True) | {"type": "chat", "space": space}
        event["id"] = f"m-{uuid4().hex[-ID_CHARACTERS:]}"
        if self.at:
            with memory._using() as backend:
                event["at"] = backend.moment(space, self.at)
        if self.speaker is None and self.role != "other":
            settings = memory.configure(space)
            event["speaker"] = (settings.owner if self.role == "user" else settings.assistant) or None
        return formatting.outcome(memory.publish(event), f"Remembered. [{event['id']}]", zone)


class FeedbackTool(Tool):
    """Give the user's word on an intent: it is `done`, they `accept` it, `dismiss` it as unwanted, `snooze`
    it, or `modify` it. The memory learns from this how readily to speak up."""

    effect = "writes"
    intent: Text = Field(description="Its id.")
    verdict: Verdict
    until: When | None = Field(None, description="For `snooze`.")
    title: Text | None = Field(None, description="For `modify`, like `due` and `priority`.")
    due: When | None = None
    priority: Priority | None = None

    def run(self, memory: Memory, space: str, zone: ZoneInfo) -> str:
        return formatting.outcome(memory.feedback(space, **self.model_dump()), "Noted.", zone)


class RecordTool(Tool):
    """Put on record a `decision`, a `tradeoff` that is still open, or a `constraint` that binds later steps;
    or say that a constraint `held`, `broke` or was `lifted`. A decision supersedes its topic's last."""

    effect = "writes"
    kind: Literal["decision", "tradeoff", "constraint", "held", "broke", "lifted"]
    summary: Text = Field(description="One sentence that stands alone, with any amounts.")
    topic: Text | None = Field(None, description="A word or two. Use the same ones each time.")
    context: str = Field("", description="The reason, or where it came from.")
    confidence: Confidence = Field("held", description="Of a decision.")
    poles: Texts = Field([], description="Of a tradeoff: its two or more options.")
    constraint: Text | None = Field(None, description="For held, broke and lifted: the constraint's id.")

    def run(self, memory: Memory, space: str, zone: ZoneInfo) -> str:
        topic, why = self.topic, self.context
        if self.kind == "decision":
            receipt = memory.decide(space, self.summary, topic=topic, context=why, confidence=self.confidence)
        elif self.kind == "tradeoff":
            if len(self.poles) < 2:
                raise ValueError("A tradeoff needs two or more `poles`.")
            receipt = memory.weigh(space, self.summary, self.poles, topic=topic, context=why)
        elif self.kind == "constraint":
            receipt = memory.constrain(space, self.summary, topic=topic, context=why)
        elif self.constraint:
            receipt = memory.outcome(space, self.constraint, self.kind, note=self.summary)
        else:
            raise ValueError("Give the id of the `constraint`. `check` and `browse` show it.")
        return formatting.outcome(receipt, f"Recorded. [{''.join(receipt.accepted)}]", zone)


class StateTool(Tool):
    """Note a passing condition, such as being ill or away, which stays in the context until it expires. With
    the id of a `state`, from `browse`, change or resolve one."""

    effect = "writes"
    text: Text | None = Field(None, description='Such as "has a cold".')
    subject: Text | None = Field(None, description="Whose it is. By default, the user's.")
    days: float | None = Field(None, description="How long it is likely to last.")
    state: Text | None = None
    resolved: bool = False

    def run(self, memory: Memory, space: str, zone: ZoneInfo) -> str:
        receipt = memory.state(space, **self.model_dump())
        return formatting.outcome(receipt, "Noted.", zone)


class CorrectTool(Tool):
    """Put a wrong memory right. The facts that the correction contradicts are replaced, and the old words are
    kept but marked."""

    effect = "writes"
    right: Text = Field(description='What is true, as the user would say it: "My sister lives in Porto".')
    wrong: Text | None = Field(None, description="The id of the wrong memory, or words that it holds.")

    def run(self, memory: Memory, space: str, zone: ZoneInfo) -> str:
        return formatting.outcome(memory.correct(space, self.right, wrong=self.wrong), "Corrected.", zone)


class ForgetTool(Tool):
    """Delete messages for good, with every fact and intent that came from them. Only at the user's request.
    Find the ids with `recall`, and name every message that mentions what is to be forgotten."""

    effect = "destroys"
    ids: Texts = Field(
        min_length=1, max_length=MOST_FORGOTTEN, description="Of messages, not of facts or intents."
    )

    def run(self, memory: Memory, space: str, zone: ZoneInfo) -> str:
        return formatting.outcome(memory.forget(space, self.ids), "Forgotten.", zone)
