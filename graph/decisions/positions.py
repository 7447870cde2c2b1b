"""The stored decisions, tradeoffs and constraints: creating one, and linking it to the others."""

from typing import Any, Literal, NamedTuple, TypeVar

from nucleate.graph.concepts.clustering import cluster_of, neighbours_of
from nucleate.graph.concepts.tuning import RELATED_COSINE
from nucleate.graph.core.indexes import sorted_index
from nucleate.graph.core.space import Space
from nucleate.graph.core.step import Step
from nucleate.graph.decisions import tuning
from nucleate.graph.decisions.summaries import Words, parse_summary, subjects_in, things_in
from nucleate.graph.facts.nodes import Assertion
from nucleate.language.embedding.word_bags import word_similarity
from nucleate.language.reader.stances import Bound
from nucleate.language.wording.lines import one_line
from nucleate.schemas import Constraint, Decision, EdgeType, HistoryEntry, Tradeoff, limits
from nucleate.schemas.events.records import Confidence


class StoredPosition(Assertion):
    topic: str
    named_topic: bool = False
    """The topic was given, and not read from the summary."""

    context: str = ""
    agent: str | None = None
    history: tuple[HistoryEntry, ...] = ()

    @property
    def things(self) -> Words:
        return things_in(f"{self.topic} {self.title} {' '.join(getattr(self, 'poles', ()))}")

    @property
    def caption(self) -> str:
        topic = f"{self.topic}: " if self.topic.lower() not in self.title.lower() else ""
        return f"{topic}{super().caption}" + (f". Why: {self.context}" if self.context else "")


class StoredDecision(StoredPosition):
    prefix = "decision-"
    public = Decision
    plural = "decisions"

    type: Literal["decision"] = "decision"
    confidence: Confidence = "held"
    previous: str | None = None


class StoredTradeoff(StoredPosition):
    prefix = "tradeoff-"
    public = Tradeoff
    plural = "tradeoffs"

    type: Literal["tradeoff"] = "tradeoff"
    status: str = "open"
    poles: tuple[str, ...]
    sitting: int = 0
    engagements: int = 0
    recurring: bool = False
    intent: str | None = None
    resolution: str | None = None
    decision: str | None = None

    @property
    def contradicted(self) -> bool:
        return self.status == "corrected"

    @property
    def caption(self) -> str:
        return super().caption + (f". Resolution: {self.resolution}" if self.resolution else "")


class StoredConstraint(StoredPosition):
    prefix = "constraint-"
    public = Constraint
    plural = "constraints"

    type: Literal["constraint"] = "constraint"
    limit: Bound | None = None
    held: int = 0
    broke: int = 0


PositionT = TypeVar("PositionT", bound=StoredPosition)


class Stated(NamedTuple):
    """A position as it was recorded, or noticed in chat."""

    summary: str
    topic: str | None = None
    context: str = ""
    agent: str | None = None

    @property
    def topic_words(self) -> Words:
        return subjects_in(self.topic) if self.topic else parse_summary(self.summary).topic

    @property
    def things(self) -> Words:
        return things_in(f"{self.topic or ''} {self.summary}")


POSITIONS = sorted_index(StoredPosition, lambda node: None if node.contradicted else node.last_at)
"""The positions that are in force or resolved, in order of their latest event."""


def latest_positions(space: Space, most: int) -> list[StoredPosition]:
    return space.index(POSITIONS).last(most)[::-1]


def create_position(step: Step, kind: type[PositionT], stated: Stated, **fields: Any) -> PositionT:
    node = step.create(
        kind,
        title=" ".join(stated.summary.split()),
        topic=one_line(stated.topic) if stated.topic else " ".join(stated.topic_words),
        named_topic=bool(stated.topic),
        context=" ".join(stated.context.split()),
        agent=stated.agent,
        **fields,
    )
    _link(step, node)
    return node


def add_history(step: Step, node: StoredPosition, what: str, stated: Stated, **fields: Any) -> None:
    """Add this event to a position's history and evidence, and save it."""
    entry = {"at": step.at, "event": step.logged.id, "agent": stated.agent, "text": one_line(stated.summary)}
    history = (*node.history, HistoryEntry.model_validate(entry | {"what": what} | fields))
    node.history = history[-limits.EVIDENCE_IDS :]
    node.last_at, node.context = max(node.last_at, step.at), node.context or " ".join(stated.context.split())
    step.cite(node)
    step.save(node)


def _cause_words(cause: StoredPosition, effect: StoredPosition) -> Words:
    """The words by which `effect` may name `cause`. A constraint may also share a decision's reason."""
    shares = (cause.type, effect.type) == ("decision", "constraint")
    return cause.things + (things_in(cause.context) if shares else ())


def _link(step: Step, node: StoredPosition) -> None:
    """Link a position to its cluster and the closest few positions. One that its reason names is a cause."""
    if cluster := cluster_of(step):
        step.link(node.id, EdgeType.PART_OF, cluster.id)
    for near, cosine in neighbours_of(step):
        if near is not cluster and cosine >= RELATED_COSINE:
            step.link(node.id, EdgeType.RELATED_TO, near.id)
    links = []
    for other in latest_positions(step.space, tuning.COMPARED):
        for cause, effect in ((other, node), (node, other)):
            close = word_similarity(things_in(effect.context), _cause_words(cause, effect))
            if close >= tuning.SAME_WORD:
                links.append((1 + close, cause.id, EdgeType.CAUSES, effect.id))
                break
        else:
            if (close := word_similarity(node.things, other.things)) >= tuning.CLOSE:
                links.append((close, node.id, EdgeType.RELATED_TO, other.id))
    for _, source, kind, target in sorted(links, key=lambda each: -each[0])[: tuning.LINKS]:
        step.link(source, kind, target)
