"""Decisions, tradeoffs and constraints."""

from collections.abc import Sequence

from nucleate.operations.base import OperationsBase
from nucleate.operations.operation import Operation
from nucleate.schemas import Binding, Depth, Handover, Narrative, Receipt
from nucleate.schemas.events.records import Confidence, ConstraintVerdict, Relation


class DecisionOperations(OperationsBase):
    @Operation("write")
    def decide(
        self,
        space: str,
        summary: str,
        *,
        topic: str | None = None,
        context: str = "",
        confidence: Confidence = "held",
        hint: Relation | None = None,
        agent: str | None = None,
    ) -> Receipt:
        """Record a decision. Without a `hint`, how it stands to the topic's last one is worked out."""
        fields = {"topic": topic, "context": context, "confidence": confidence, "hint": hint, "agent": agent}
        return self._command("decision", space, summary=summary, **fields)

    @Operation("write")
    def weigh(
        self,
        space: str,
        summary: str,
        poles: Sequence[str],
        *,
        topic: str | None = None,
        context: str = "",
        agent: str | None = None,
    ) -> Receipt:
        """Record an open tradeoff between poles, or that one has come up again. A decision resolves it."""
        fields = {"topic": topic, "context": context, "agent": agent}
        return self._command("tradeoff", space, summary=summary, poles=poles, **fields)

    @Operation("write")
    def constrain(
        self,
        space: str,
        summary: str,
        *,
        topic: str | None = None,
        context: str = "",
        agent: str | None = None,
    ) -> Receipt:
        """Record a constraint, and in `context` where it comes from."""
        return self._command("constraint", space, summary=summary, topic=topic, context=context, agent=agent)

    @Operation("write")
    def outcome(
        self,
        space: str,
        constraint: str,
        verdict: ConstraintVerdict,
        *,
        note: str = "",
        agent: str | None = None,
    ) -> Receipt:
        """Record that a constraint, by its id, held, broke or was lifted."""
        return self._command("outcome", space, constraint=constraint, verdict=verdict, note=note, agent=agent)

    @Operation("read")
    def handover(self, space: str, topic: str = "") -> Handover:
        """What is settled on a topic, what is open, what binds, and why. Without one, on all."""
        with self._reading(space) as backend:
            return backend.reader.handover(space, topic)

    @Operation("read")
    def narrative(self, space: str, topic: str) -> Narrative:
        """The chain of decisions on a topic, and whether it converges or oscillates."""
        with self._reading(space) as backend:
            return backend.reader.narrative(space, topic)

    @Operation("search")
    def check(self, space: str, step: str) -> list[Binding]:
        """The constraints and decisions that bear on a proposed step, violations first."""
        with self._reading(space) as backend:
            return backend.reader.check(space, step)

    @Operation("search", pool="search")
    def depth(self, space: str, topic: str) -> Depth:
        """Whether a topic has more structure to offer than its messages."""
        with self._reading(space) as backend:
            return backend.search.depth(space, topic)
