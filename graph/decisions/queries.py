"""What an agent that takes over asks: where a topic stands, how it got there, and what binds a step."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime

from nucleate.graph.core.derived import edges_of
from nucleate.graph.core.node import StoredNode
from nucleate.graph.core.space import Space
from nucleate.graph.decisions import tuning
from nucleate.graph.decisions.constraints import Fit, constraints_on
from nucleate.graph.decisions.decisions import last_on_topic, relation_to
from nucleate.graph.decisions.positions import (
    Stated,
    StoredConstraint,
    StoredDecision,
    StoredPosition,
    StoredTradeoff,
    latest_positions,
)
from nucleate.graph.decisions.summaries import roots, subjects_in, things_in, undoes
from nucleate.graph.facts.nodes import current_assertions
from nucleate.graph.intents.nodes import StoredIntent
from nucleate.graph.intents.schedule import AWAKE_BY_MENTION
from nucleate.language.embedding.word_bags import word_similarity
from nucleate.language.wording.lines import one_line
from nucleate.schemas import Binding, Depth, EdgeType, Handover, Narrative

CONSIDERED = 2000
EXPLAINING = (EdgeType.CAUSES, EdgeType.TRIGGERS)
FITS: dict[str, Fit] = {"reversal": "violated", "reinforcement": "met"}


def handover(space: Space, topic: str, now: datetime) -> Handover:
    positions = _about(space, topic)
    binding = [each for each in positions if isinstance(each, StoredConstraint)]
    undecided: list[StoredNode] = [
        each
        for each in positions
        if (isinstance(each, StoredTradeoff) and each.holds) or getattr(each, "confidence", "") == "tentative"
    ]
    settled = [each for each in positions if each not in binding and each not in undecided]
    parts: dict[str, Sequence[StoredNode]] = {
        "settled": settled,
        "open": undecided + _intents(space, topic, positions),
        "binding": binding,
    }
    sections = [
        "\n".join([f"## {name.capitalize()}", *(f"- {_line(each)}" for each in nodes)])
        for name, nodes in parts.items()
        if nodes
    ]
    views = {name: [each.view(now) for each in nodes] for name, nodes in parts.items()}
    return Handover.model_validate(views | {"text": "\n".join(sections)})


def _line(node: StoredNode) -> str:
    notes = [getattr(node, name, None) for name in ("confidence", "agent")]
    notes.append(
        "keeps returning" if getattr(node, "recurring", False) and getattr(node, "holds", 0) else None
    )
    noted = ", ".join(map(one_line, filter(None, notes)))
    return f"{node.type.capitalize()}{f' ({noted})' if noted else ''}: {node.caption}"


def _intents(space: Space, topic: str, positions: list[StoredPosition]) -> list[StoredIntent]:
    asked, raised = subjects_in(topic), {getattr(each, "intent", None) for each in positions}
    return [
        each
        for each in space.index(AWAKE_BY_MENTION).last(CONSIDERED)
        if each.id in raised or not topic.strip() or word_similarity(asked, each.words) >= tuning.CLOSE
    ]


def narrative(space: Space, topic: str, now: datetime) -> Narrative:
    """The history of the current decision that is closest to the topic, and its trend."""
    asked, close = roots(subjects_in(topic)), positions_on(space, topic)
    current = [node for each in close if (node := space.get(StoredDecision, each))]
    last = max(
        current, key=lambda each: (len(asked & roots(subjects_in(each.topic))), close[each.id]), default=None
    )
    chain: list[StoredDecision] = []
    while last and last not in chain:
        chain.insert(0, last)
        last = space.get(StoredDecision, last.previous)
    if not chain:
        return Narrative(text="Nothing has been decided on it.")
    steps = [entry for decision in chain for entry in decision.history]
    lately = [entry.what for entry in steps[-tuning.TREND_STEPS :]]
    trend = "reversed" if lately[-1] == "reversal" else "converging"
    if lately.count("reversal") > 1:
        trend = "oscillating"
    lines = [f"- {each.at:%Y-%m-%d} {each.what} ({each.confidence}): {each.text}" for each in steps]
    fields = {"chain": [each.view(now) for each in chain], "text": "\n".join([*lines, f"Trend: {trend}."])}
    return Narrative.model_validate(fields | {"trend": trend})


def check(space: Space, step: str, now: datetime) -> list[Binding]:
    """The positions that bind a planned step, violations first. A tentative decision binds nothing."""
    found: list[tuple[StoredPosition, Fit]] = list(constraints_on(space, step, CONSIDERED))
    if (decision := last_on_topic(space, Stated(step))) and decision.confidence != "tentative":
        found.append((decision, FITS.get(relation_to(decision, Stated(step)), "applies")))
    found += [
        (each, "violated")
        for each in current_assertions(space, StoredDecision, CONSIDERED)
        if each is not decision and each.confidence != "tentative" and undoes(step, each.title, each.context)
    ]
    return [
        Binding.model_validate({"node": node.view(now), "verdict": fit, "why": _why(node, fit)})
        for node, fit in sorted(found, key=lambda each: each[1] != "violated")
    ]


def _why(node: StoredPosition, verdict: str) -> str:
    opening = {"violated": "It goes against", "met": "It keeps to"}.get(verdict, "It may touch on")
    return f"{opening} this {node.type}: {node.caption}"


def depth(space: Space, topic: str, matching: Iterable[StoredNode]) -> Depth:
    """Whether there is more on a topic than concepts and entities. `matching` is what recall finds."""
    nodes = {node.id: node for node in (*matching, *_about(space, topic)) if node.caption}
    counts = Counter(node.plural for node in nodes.values())
    return Depth(more=bool(counts.keys() - {"concepts", "entities"}), counts=dict(sorted(counts.items())))


def _about(space: Space, topic: str) -> list[StoredPosition]:
    """The positions on a topic, with their causes and consequences, oldest first."""
    ids = set(positions_on(space, topic))
    edges = (key for each in ids for key, _ in edges_of(space, each) if key.type in EXPLAINING)
    ids |= {end for key in edges for end in (key.source, key.target)}
    nodes = [node for each in ids if isinstance(node := space.nodes[each], StoredPosition)]
    return sorted(
        (node for node in nodes if not node.contradicted), key=lambda node: (node.first_at, node.id)
    )


def positions_on(space: Space, topic: str) -> dict[str, float]:
    """By id, the similarity of each position that is close to a topic. An empty topic matches them all."""
    asked = subjects_in(topic)
    found = {}
    for node in latest_positions(space, CONSIDERED):
        own = subjects_in(f"{node.topic} {node.title}") + node.things + things_in(node.context)
        if (close := word_similarity(asked, own) if topic.strip() else 1.0) >= tuning.CLOSE:
            found[node.id] = close
    return found


def positions_near(space: Space, topic: str) -> dict[str, float]:
    """`positions_on`, plus those on a wider topic, as "kitchen" is to "countertops". For deep recall."""
    asked = things_in(topic)
    around = {
        node.id: tuning.AROUND_SHARE * close
        for node in latest_positions(space, CONSIDERED)
        if (close := word_similarity(asked, node.things)) >= tuning.AROUND
    }
    return around | positions_on(space, topic)
