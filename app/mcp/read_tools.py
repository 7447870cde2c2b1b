"""The tools that read."""

from datetime import datetime, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

from pydantic import Field

from nucleate.mcp import formatting
from nucleate.mcp.tool import Text, Tool, When
from nucleate.memory import Memory
from nucleate.schemas import limits
from nucleate.schemas.nodes.base import IntentStatus
from nucleate.schemas.results.recall import RecallMode

AGENDA_SPAN = timedelta(days=7)
DEPTHS: dict[str, RecallMode] = {"exact": "keyword", "normal": "hybrid", "deep": "deep"}

Kind = Literal[
    "entities",
    "facts",
    "sources",
    "statistics",
    "events",
    "concepts",
    "episodes",
    "patterns",
    "states",
    "decisions",
    "tradeoffs",
    "constraints",
]


class ContextTool(Tool):
    """What to have in mind now: the time, what is due, standing states and limits, and recent and
    long-running subjects. Call it first in a conversation."""

    effect = "searches"
    message: Text | None = Field(None, description="The user's message, to add the memories that bear on it.")
    max_tokens: int = Field(1200, ge=50, le=20_000)

    def run(self, memory: Memory, space: str, zone: ZoneInfo) -> str:
        if self.message:
            text = memory.prompt(space, self.message, max_tokens=self.max_tokens).text
        else:
            text = memory.context(space).to_prompt(self.max_tokens)
        return f"{formatting.now(zone)}\n{text or 'Nothing is remembered yet.'}"


class RecallTool(Tool):
    """Search everything remembered, by words and meaning. Each hit ends with its id. Rely on unmarked hits,
    hedge those marked `cautious`, and take `associate-only` ones as leads. A secret shows as `***` unless the
    query names it."""

    effect = "searches"
    query: Text = Field(description="A question or a few words, with the names in it.")
    depth: Literal["exact", "normal", "deep"] = Field(
        "normal", description="`exact` matches only words. `deep` also follows links, for why and what else."
    )
    k: int = Field(8, ge=1, le=50, description="The most hits.")
    since: When | None = None
    until: When | None = Field(None, description="Exclusive.")
    speaker: Text | None = Field(None, description="Only what this person said.")

    def run(self, memory: Memory, space: str, zone: ZoneInfo) -> str:
        filters = self.model_dump(include={"since", "until", "speaker"})
        hits = memory.recall(space, self.query, k=self.k, mode=DEPTHS[self.depth], **filters)
        return formatting.listing(
            (formatting.hit(each, self.query, zone) for each in hits), "Nothing remembered fits that."
        )


class IntentsTool(Tool):
    """The user's to-do list, soonest due first: what they said they would do, routines, and problems that
    keep coming up. Each ends with the id that `feedback` takes."""

    status: Literal["live", "all", IntentStatus] = Field("live", description="`live`: not yet closed.")

    def run(self, memory: Memory, space: str, zone: ZoneInfo) -> str:
        found = (formatting.intent(each, zone) for each in memory.intents(space, status=self.status))
        return f"{formatting.now(zone)}\n{formatting.listing(found, 'There are none.')}"


class AgendaTool(Tool):
    """The user's calendar entries in a span of time, with repeating ones spelled out."""

    start: When | None = Field(None, description="By default, today.")
    end: When | None = Field(None, description="Exclusive. By default, a week on.")

    def run(self, memory: Memory, space: str, zone: ZoneInfo) -> str:
        start = self.start or datetime.now(zone).date()
        end = start + timedelta(days=1) if self.end == start else self.end or start + AGENDA_SPAN
        found = (formatting.occurrence(each, zone) for each in memory.agenda(space, start, end))
        return f"{formatting.now(zone)}\n{formatting.listing(found, 'Nothing is on the calendar then.')}"


class BrowseTool(Tool):
    """List what the memory holds of one kind, latest first, without a search. `entities` are people, places
    and projects; `facts` are those that hold now; `sources` are conversations; `events` are the messages."""

    kind: Kind
    entity: Text | None = Field(None, description="Only what concerns this person, place or project.")
    limit: int = Field(20, ge=1, le=100)
    offset: int = Field(0, ge=0, le=1_000_000)

    def run(self, memory: Memory, space: str, zone: ZoneInfo) -> str:
        if self.kind == "statistics":
            return _statistics(memory, space, zone)
        if self.kind == "facts":
            nodes = [*memory.facts(space, about=self.entity)][self.offset : self.offset + self.limit]
            return formatting.listing((formatting.node(each, zone) for each in nodes), "There are none.")
        kind = "threads" if self.kind == "sources" else self.kind
        with memory._reading(space) as backend:
            found = backend.nodes.browse(space, kind, self.entity, self.limit, self.offset, masked=True)
        if (
            kind == "entities"
            and self.entity
            and not self.offset
            and (own := memory.node(space, self.entity))
        ):
            found.insert(0, own)
        return formatting.listing((formatting.node(each, zone) for each in found), "There are none.")


class HandoverTool(Tool):
    """Where a topic stands, for taking up work: what is settled, what is open, what binds, and why."""

    topic: str = Field("", max_length=limits.LABEL_CHARACTERS, description="By default, all topics.")

    def run(self, memory: Memory, space: str, zone: ZoneInfo) -> str:
        return formatting.fitted(memory.handover(space, self.topic).text) or "Nothing is on record for that."


class CheckTool(Tool):
    """Test a step against the recorded constraints and decisions before you take it or suggest it."""

    step: Text = Field(description="In a sentence, with any amounts.")

    def run(self, memory: Memory, space: str, zone: ZoneInfo) -> str:
        found = (
            f"{each.verdict}: {each.node.type} {formatting.line(each.node.title)} "
            f"({formatting.line(each.why)}) [{each.node.id}]"
            for each in memory.check(space, self.step)
        )
        return formatting.listing(found, "No recorded constraint or decision bears on it.")


class NarrativeTool(Tool):
    """How the decisions on a topic changed over time, and whether they converge or go back and forth."""

    topic: Text

    def run(self, memory: Memory, space: str, zone: ZoneInfo) -> str:
        return formatting.fitted(memory.narrative(space, self.topic).text) or "Nothing was decided on that."


class AdjacentTool(Tool):
    """Subjects and people that border a topic but have hardly been spoken of: what to ask or suggest next."""

    effect = "searches"
    topic: Text
    k: int = Field(5, ge=1, le=50, description="The most hits.")

    def run(self, memory: Memory, space: str, zone: ZoneInfo) -> str:
        hits = memory.adjacent(space, self.topic, k=self.k)
        return formatting.listing(
            (formatting.hit(each, self.topic, zone) for each in hits), "Nothing borders it yet."
        )


def _statistics(memory: Memory, space: str, zone: ZoneInfo) -> str:
    with memory._reading(space) as backend:
        own = backend.reader.stats(backend.reader.meta(space))
    latest = f" The latest is of {formatting.moment(own.as_of, zone)}." if own.as_of else ""
    counts = f"{own.events:,} events, {own.concepts:,} concepts, {own.intents:,} intents"
    return f"{counts} of which {own.open_intents:,} are open.{latest}"
