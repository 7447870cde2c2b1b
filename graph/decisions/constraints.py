"""Constraints: what they bind, and each time that one held or broke."""

from collections.abc import Iterator
from typing import Literal

from nucleate.graph.core.derived import edges_of
from nucleate.graph.core.history import record
from nucleate.graph.core.space import Space
from nucleate.graph.core.step import Step
from nucleate.graph.decisions import tuning
from nucleate.graph.decisions.positions import (
    Stated,
    StoredConstraint,
    StoredPosition,
    add_history,
    create_position,
)
from nucleate.graph.decisions.summaries import (
    Words,
    parse_summary,
    roots,
    same_topic,
    things_in,
    undo_each_other,
    undoes,
)
from nucleate.graph.facts.nodes import current_assertions
from nucleate.language.embedding.word_bags import word_similarity
from nucleate.language.reader.stances import Bound, amounts_in, stances_in
from nucleate.schemas import EdgeType
from nucleate.schemas.events.records import ConstraintVerdict

Fit = Literal["violated", "met", "applies"]
FLOORS = frozenset(("least", "minimum", "min", "above", "over"))
CEILINGS = frozenset(
    ("cap", "capped", "budget", "max", "maximum", "limit", "ceiling", "under", "below", "within")
)


def limit_in(summary: str) -> Bound | None:
    """The limit in a sentence, or else in a note such as "Budget cap: 8k"."""
    if stated := next((each.bound for each in stances_in(summary) if each.bound), None):
        return stated
    amounts, words = amounts_in(summary), parse_summary(summary).plain
    if len(amounts) != 1 or words.isdisjoint(CEILINGS | FLOORS):
        return None
    return Bound("<=" if words & CEILINGS else ">=", amounts[0].value, amounts[0].unit or "money")


def constrain(step: Step, stated: Stated, limit: Bound | None) -> None:
    """Record a constraint. A repeat adds evidence, and a new amount for the same thing replaces the old."""
    own, earlier = stated.things, None
    for known in current_assertions(step.space, StoredConstraint, tuning.COMPARED):
        theirs = known.things
        alike = roots(own) == roots(theirs)
        if limit and known.limit:
            measures = (limit.comparator[0], limit.unit) == (known.limit.comparator[0], known.limit.unit)
            alike = measures and (alike or same_topic(own, theirs) or (limit == known.limit and not own))
        if alike and limit == known.limit and not undo_each_other(stated.summary, known.title):
            add_history(step, known, "reinforcement", stated)
            return
        earlier = earlier or (known if alike and bool(limit) == bool(known.limit) else None)
    constraint = create_position(step, StoredConstraint, stated, limit=limit)
    add_history(step, constraint, "stated", stated)
    if earlier:
        old, new = (constraint, earlier) if step.at < earlier.first_at else (earlier, constraint)
        old.status = "replaced"
        step.save(old)
        step.link(new.id, EdgeType.DERIVED_FROM, old.id)
        record(step, old.id, "completion", "replaced", f"It is now: {new.title}", new.id)


def record_outcome(
    step: Step, constraint: StoredConstraint, verdict: ConstraintVerdict, stated: Stated
) -> None:
    constraint.held += verdict == "held"
    constraint.broke += verdict == "broke"
    if verdict == "lifted":
        constraint.status = "lifted"
        record(step, constraint.id, "completion", "lifted", stated.summary or "It binds no more.")
    add_history(step, constraint, verdict, stated)
    if verdict == "broke":
        step.announce("constraint.broken", constraint, stated.summary or "It was reported as broken.")


def constraints_on(space: Space, text: str, most: int) -> Iterator[tuple[StoredConstraint, Fit]]:
    """The constraints that apply to a text. An amount in a limit's unit needs only a loose relation."""
    own, amounts = things_in(text), amounts_in(text)
    for constraint in current_assertions(space, StoredConstraint, most):
        limit, theirs = constraint.limit, constraint.things
        kept = [allowed for each in amounts if limit and (allowed := limit.allows(each)) is not None]
        close = word_similarity(own, theirs) >= tuning.CLOSE
        if close or (kept and _is_loosely_related(space, own, constraint)):
            undone = not limit and undoes(text, constraint.title, "")
            yield constraint, "violated" if undone or not all(kept) else "met" if kept else "applies"


def _is_loosely_related(space: Space, own: Words, constraint: StoredConstraint) -> bool:
    """Compare with its subject, and those of linked positions. A constraint with none binds everything."""
    linked = (
        space.nodes[end] for key, _ in edges_of(space, constraint.id) for end in (key.source, key.target)
    )
    around = [word for node in linked if isinstance(node, StoredPosition) for word in node.things]
    theirs = constraint.things
    return (
        not theirs
        or word_similarity(own, theirs) >= tuning.LOOSELY_CLOSE
        or word_similarity(own, around) >= tuning.CLOSE
    )
