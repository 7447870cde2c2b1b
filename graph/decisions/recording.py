"""Decisions, tradeoffs and constraints, as agents record them and as people state them in chat."""

from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.core.space import Space
from nucleate.graph.core.step import Step
from nucleate.graph.core.topic import own_text_of, own_text_reader
from nucleate.graph.decisions import tuning
from nucleate.graph.decisions.constraints import constrain, constraints_on, limit_in, record_outcome
from nucleate.graph.decisions.decisions import decide
from nucleate.graph.decisions.positions import Stated, StoredConstraint, StoredTradeoff
from nucleate.graph.decisions.summaries import roots
from nucleate.graph.decisions.tradeoffs import answered_by, engage, open_tradeoff, poles_named, resolve
from nucleate.graph.entities.references import record_anchors, resolve_nodes
from nucleate.graph.facts.nodes import current_assertions
from nucleate.language.reader.stances import stances_in
from nucleate.language.text import split_words
from nucleate.schemas import Chat, Constrain, Correct, Decide, EdgeType, Outcome, Weigh
from nucleate.schemas.events.records import Confidence, Relation

WATCHED_TRADEOFFS = 16
STANCES_PER_EVENT = 4

read_stances = own_text_reader(stances_in)


def record_position(step: Step[Decide | Weigh | Constrain]) -> None:
    event = step.event
    stated = Stated(event.summary, event.topic, event.context, event.agent)
    if isinstance(event, Decide):
        _decide(step, stated, event.confidence, event.hint)
    elif isinstance(event, Weigh):
        open_tradeoff(step, stated, event.poles)
    else:
        constrain(step, stated, limit_in(event.summary))


def notice_stances(step: Step[Chat | Correct]) -> None:
    """A message that takes no stance, but names two poles of an open tradeoff, engages it."""
    speaker, stances = step.event.speaker, read_stances(step)[:STANCES_PER_EVENT]
    watched = [] if stances else current_assertions(step.space, StoredTradeoff, WATCHED_TRADEOFFS)
    if not (stances or watched) or step.is_echo:
        return
    for stance in stances:
        stated = Stated(stance.summary, None, stance.reason, speaker)
        if stance.kind == "decision":
            _decide(step, stated, stance.confidence or "held", None)
        elif stance.kind == "tradeoff":
            open_tradeoff(step, stated, stance.poles)
        else:
            constrain(step, stated, stance.bound)
    mentioned = roots(split_words(own_text_of(step))) if watched else set()
    for tradeoff in watched:
        if poles_named(tradeoff, mentioned) >= 2:
            engage(step, tradeoff, Stated(own_text_of(step), agent=speaker))


def _decide(step: Step, stated: Stated, confidence: Confidence, hint: Relation | None) -> None:
    """Record a decision under the topic of the tradeoff that it answers, and check the constraints."""
    tradeoff = answered_by(step.space, stated)
    if tradeoff and not stated.topic:
        stated = stated._replace(topic=tradeoff.topic or " or ".join(tradeoff.poles))
    decision = decide(step, stated, confidence, hint)
    if tradeoff:
        resolve(step, tradeoff, decision)
    if decision.evidence == [step.logged.id]:
        text = f"{decision.topic}: {decision.title}"
        for constraint, fit in list(constraints_on(step.space, text, tuning.COMPARED)):
            if fit != "applies":
                record_outcome(
                    step, constraint, "held" if fit == "met" else "broke", stated._replace(context="")
                )
                step.link(decision.id, EdgeType.RELATED_TO, constraint.id)


def check_outcome(space: Space, logged: LoggedEvent[Outcome]) -> str | None:
    constraint = space.get(StoredConstraint, logged.event.constraint)
    if constraint is None or not constraint.holds:
        return f"the constraint is {constraint.status}" if constraint else "the space has no such constraint"
    return record_anchors(space, logged, constraint.id)


def apply_outcome(step: Step[Outcome]) -> None:
    event = step.event
    (constraint,) = resolve_nodes(step.space, step.logged, event.constraint)
    if isinstance(constraint, StoredConstraint):
        record_outcome(step, constraint, event.verdict, Stated(event.note, agent=event.agent))
