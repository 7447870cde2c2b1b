"""The candidates that hold: pins, states, constraints, decisions, tradeoffs, facts and patterns."""

import math
from collections.abc import Iterator
from datetime import datetime

from nucleate.graph.context.candidate import Candidate, source
from nucleate.graph.knowledge.holding import holding
from nucleate.graph.nodes.fact import StoredFact
from nucleate.graph.nodes.held import Held
from nucleate.graph.nodes.position import StoredConstraint, StoredDecision, StoredTradeoff
from nucleate.graph.nodes.state import StoredCorrection, StoredPattern, StoredPin, StoredState
from nucleate.graph.space import Space
from nucleate.language.lines import one_line

OFFERED: tuple[tuple[type[Held], str, int, float, bool], ...] = (
    (StoredPin, "Pinned", 10, 1.0, True),
    (StoredState, "State", 5, 0.9, True),
    (StoredConstraint, "Constraint", 10, 0.8, True),
    (StoredTradeoff, "Undecided", 8, 1.0, False),
    (StoredDecision, "Decided", 16, 0.8, False),
    (StoredCorrection, "Correction", 4, 0.75, False),
    (StoredFact, "Fact", 24, 0.7, False),
    (StoredPattern, "Pattern", 6, 0.5, False),
)
"""The kind, its label, how many of the latest, their priority, and whether they are in the standing band."""


@source
def knowledge(space: Space, now: datetime) -> Iterator[Candidate]:
    for kind, label, most, priority, standing in OFFERED:
        for node in holding(space, kind, most):
            text = node.caption if kind is StoredPin else one_line(node.caption or node.title)
            unsure = "Leaning" if getattr(node, "confidence", "") == "tentative" else label
            yield Candidate(
                node.id,
                node.type,
                f"{unsure}: {text}",
                node.last_at,
                priority,
                prior=1 + math.sqrt(len(node.evidence)),
                event="".join(node.evidence[-1:]),
                standing=standing,
            )
