"""Tradeoffs: opened, engaged again, and resolved by a decision."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from nucleate.graph.core.history import record
from nucleate.graph.core.sittings import enter_sitting
from nucleate.graph.core.space import Space
from nucleate.graph.core.step import Step
from nucleate.graph.decisions import tuning
from nucleate.graph.decisions.decisions import relation_to, supersede
from nucleate.graph.decisions.positions import (
    Stated,
    StoredDecision,
    StoredTradeoff,
    add_history,
    create_position,
    latest_positions,
)
from nucleate.graph.decisions.summaries import KINDS, parse_summary, roots, same_topic, subjects_in
from nucleate.graph.facts.nodes import current_assertions
from nucleate.graph.intents.lifecycle import raise_intent, transition
from nucleate.graph.intents.nodes import StoredIntent
from nucleate.graph.intents.schedule import save_intent
from nucleate.language.wording.lines import one_line
from nucleate.schemas import EdgeType


def open_tradeoff(step: Step, stated: Stated, poles: Sequence[str]) -> None:
    """Open a tradeoff, or engage the one that it repeats."""
    mentioned = roots(subjects_in(" ".join(poles)))
    if not stated.topic:
        stated = stated._replace(
            topic=" ".join(each for each in stated.topic_words if roots([each]) - mentioned)
        )
    for known in current_assertions(step.space, StoredTradeoff, tuning.COMPARED):
        on_topic = same_topic(subjects_in(stated.topic or ""), subjects_in(known.topic))
        if poles_named(known, mentioned) + on_topic >= 2 or set(known.poles) == set(map(one_line, poles)):
            engage(step, known, stated)
            return
    tradeoff = create_position(step, StoredTradeoff, stated, poles=tuple(map(one_line, poles)))
    engage(step, tradeoff, stated)
    _resolve_by_later_decisions(step, tradeoff)


def _resolve_by_later_decisions(step: Step, tradeoff: StoredTradeoff) -> None:
    """Resolve a tradeoff that arrived late. It may also show that two decisions share a topic."""
    answers = [
        each
        for each in reversed(current_assertions(step.space, StoredDecision, tuning.COMPARED))
        if each.last_at > step.at
        and answered_by(step.space, Stated(each.title, each.topic if each.named_topic else None)) is tradeoff
    ]
    for old, new in pairwise(answers):
        supersede(step, old, new, reverses=relation_to(old, Stated(new.title)) == "reversal")
    for decision in answers:
        resolve(step, tradeoff, decision)


def engage(step: Step, tradeoff: StoredTradeoff, stated: Stated) -> None:
    """Record a mention. A tradeoff that returns in enough sittings raises an intent to decide."""
    if step.logged.id in tradeoff.evidence:
        return
    tradeoff.engagements += (sitting := enter_sitting(step)) != tradeoff.sitting
    tradeoff.sitting = sitting
    add_history(step, tradeoff, "engaged" if tradeoff.history else "stated", stated)
    if tradeoff.engagements >= tuning.RECURRING_SITTINGS and not tradeoff.recurring:
        why = f"It has come up on {tradeoff.engagements} occasions, and is still open."
        intent = raise_intent(
            step,
            tradeoff.evidence,
            subjects_in(" ".join((*tradeoff.poles, tradeoff.topic))),
            title=one_line(f"Decide between {', '.join(tradeoff.poles[:-1])} and {tradeoff.poles[-1]}"),
            kind="emergent",
            density=tradeoff.engagements,
            threshold=tuning.RECURRING_SITTINGS,
            why=why,
            new_at=step.at,
        )
        save_intent(step, intent)
        tradeoff.recurring, tradeoff.intent = True, intent.id
        step.save(tradeoff)
        step.link(tradeoff.id, EdgeType.TRIGGERS, intent.id)
        step.announce("tradeoff.recurring", tradeoff, why)


def resolve(step: Step, tradeoff: StoredTradeoff, decision: StoredDecision) -> None:
    """Resolve the tradeoff, unless the decision is tentative. A later decision replaces the resolution."""
    step.link(tradeoff.id, EdgeType.TRIGGERS, decision.id)
    if decision.confidence == "tentative" or not decision.holds or tradeoff.decision == decision.id:
        return
    why = f"It was decided: {decision.title}"
    if tradeoff.holds:
        record(step, tradeoff.id, "completion", "resolved", why, decision.id)
        step.announce("tradeoff.resolved", tradeoff, why)
    tradeoff.status, tradeoff.resolution, tradeoff.decision = "resolved", decision.title, decision.id
    step.save(tradeoff)
    if intent := step.space.get(StoredIntent, tradeoff.intent):
        transition(step, intent, "finish", why)


def answered_by(space: Space, stated: Stated) -> StoredTradeoff | None:
    """The tradeoff that a decision is on the topic of, or picks a pole of. It may be resolved already."""
    chosen, topic = roots(parse_summary(stated.summary).kept), stated.topic_words
    known = [each for each in latest_positions(space, tuning.COMPARED) if isinstance(each, StoredTradeoff)]
    for tradeoff in sorted(known, key=lambda each: not each.holds):
        theirs = subjects_in(tradeoff.topic)
        words = roots(subjects_in(" ".join((tradeoff.title, *tradeoff.poles))))
        named = roots(each for each in topic if each not in KINDS)
        elsewhere = named and theirs and named.isdisjoint(words | roots(theirs))
        if same_topic(topic, theirs) or (poles_named(tradeoff, chosen) and not elsewhere):
            return tradeoff
    return None


def poles_named(tradeoff: StoredTradeoff, mentioned: Collection[str]) -> int:
    """How many of its poles these roots name, each by a word that the other poles lack."""
    poles = [roots(subjects_in(pole)) for pole in tradeoff.poles]
    common = set.intersection(*poles)
    return sum(not (pole - common).isdisjoint(mentioned) for pole in poles)
