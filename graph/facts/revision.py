"""Keeping facts consistent with all claims so far, whatever the order in which the claims arrived.

Facts that could end one another share a slot. After each change, the slot's claims are sorted by time and cut
into periods of validity, and each period is one fact.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime

from nucleate.graph.core.history import record
from nucleate.graph.core.indexes import grouped_index
from nucleate.graph.core.space import Space
from nucleate.graph.core.step import Step
from nucleate.graph.entities.entity import entity_named
from nucleate.graph.episodes.nodes import thread_name
from nucleate.graph.facts import tuning
from nucleate.graph.facts.nodes import Sighting, StoredFact
from nucleate.graph.facts.subjects import subject_of
from nucleate.language.reader.claims import EXCLUSIVE, OPPOSITES, Claim
from nucleate.language.reader.names import key_of
from nucleate.language.wording.lines import one_line
from nucleate.schemas import EdgeType, limits

SightedClaim = tuple[Sighting, Claim]

FACTS_BY_SLOT = grouped_index(
    StoredFact, lambda fact: (fact.rivalry, fact.last_at.timestamp()) if fact.sightings else None
)


@dataclass
class ValidityPeriod:
    """One stretch of time in which a claim held."""

    claim: Claim
    sightings: list[Sighting]
    end: Sighting | None = None


def add_claim(step: Step, claim: Claim, since: datetime, event_id: str | None = None) -> None:
    """Add a claim that has been through `with_subject`. An annotation gives the id of its message."""
    source = event_id or step.logged.id, thread_name(step.event), event_id is not None
    sighting = Sighting(since, step.logged.position, step.now, *source)
    slot_facts = facts_in_slot(step.space, claim)
    if any(each.event == sighting.event and stated == claim for each, stated in claims_of(slot_facts)):
        return
    if claim.ended:
        denial = _create_fact(step, claim, sighting)
        denial.denial, denial.sightings = True, (sighting,)
        step.save(denial)
    _reconcile(step, slot_facts, [(sighting, claim)])


def retract_fact(step: Step, fact: StoredFact, events: Collection[str]) -> None:
    """Remove these events' sightings of a fact, as if they had never stated it."""
    slot_facts = [fact, *(each for each in facts_in_slot(step.space, fact.claim) if each is not fact)]
    fact.sightings = tuple(each for each in fact.sightings if each.event not in events)
    if not fact.sightings:
        fact.status, fact.valid_until, fact.ended_by = "corrected", None, step.logged.id
        record(step, fact.id, "completion", "corrected", "It was never so.")
    step.save(fact)
    _reconcile(step, [each for each in slot_facts if each.sightings], [])


def with_subject(step: Step, claim: Claim) -> Claim:
    return Claim(subject_of(step, claim.subject), claim.predicate, one_line(claim.object), claim.ended)


def facts_in_slot(space: Space, claim: Claim) -> list[StoredFact]:
    """The latest facts that the claim could end or repeat, under any of its subject's names."""
    entity, index = entity_named(space, claim.subject), space.index(FACTS_BY_SLOT)
    slots = [_slot(key, claim) for key in (entity.keys if entity else [key_of(claim.subject)])]
    return [fact for slot in slots for fact in index.last(slot, tuning.COMPARED_FACTS)]


def _slot(subject_key: str, claim: Claim) -> str:
    """Where a predicate may have many values at once, only claims about the same object share a slot."""
    if group := EXCLUSIVE.get(claim.predicate):
        return f"{subject_key}|{min(group)}"
    predicate = min(claim.predicate, OPPOSITES.get(claim.predicate, claim.predicate))
    return f"{subject_key}|{predicate}|{key_of(claim.object).rpartition(' ')[2]}"


def periods_of(claims: Iterable[SightedClaim]) -> list[ValidityPeriod]:
    periods: list[ValidityPeriod] = []
    current: dict[tuple[str, str], ValidityPeriod] = {}
    for sighting, claim in sorted(claims):
        for value, period in list(current.items()):
            if claim.ends(period.claim.predicate, period.claim.object):
                current.pop(value).end = sighting
        if not claim.ended:
            if value_of(claim) not in current:
                periods.append(current.setdefault(value_of(claim), ValidityPeriod(claim, [])))
            current[value_of(claim)].sightings.append(sighting)
    return periods


def claims_of(facts: Iterable[StoredFact]) -> list[SightedClaim]:
    return [(sighting, fact.claim) for fact in facts for sighting in fact.sightings]


def value_of(claim: Claim) -> tuple[str, str]:
    return claim.predicate, key_of(claim.object)


def _reconcile(step: Step, slot_facts: list[StoredFact], new: list[SightedClaim]) -> None:
    """Give each period the fact that its sightings had. A late claim can cut one period in two."""
    facts = [each for each in slot_facts if not each.denial]
    owners = {(sighting, value_of(fact.claim)): fact for fact in facts for sighting in fact.sightings}
    unused = {fact.id: fact for fact in facts}
    for period in periods_of(claims_of(slot_facts) + new):
        before = [owners.get((sighting, value_of(period.claim))) for sighting in period.sightings]
        own = next((each for each in before if each and each.id in unused), None)
        fact = unused.pop(own.id) if own else _create_fact(step, period.claim, period.sightings[0])
        for sighting, owner in zip(period.sightings, before, strict=True):
            if owner is not fact:
                _move_evidence(step, sighting, owner, fact)
        _set_period(step, fact, period)
    for fact in unused.values():
        step.remove(fact)


def _create_fact(step: Step, claim: Claim, first: Sighting) -> StoredFact:
    fact = step.create(
        StoredFact,
        title=f"{claim.subject} {claim.predicate} {claim.object}",
        subject=claim.subject,
        predicate=claim.predicate,
        object=claim.object,
        rivalry=_slot(key_of(claim.subject), claim),
        first_at=first.since,
        last_at=first.since,
        valid_from=first.since,
        learned_at=first.learned,
    )
    for edge, name in ((EdgeType.PART_OF, claim.subject), (EdgeType.RELATED_TO, claim.object)):
        # A speaker has a great many facts, and an edge to each would lead from anything to everything.
        if (entity := entity_named(step.space, name)) and not (entity.speaks or claim.ended):
            step.link(fact.id, edge, entity.id)
    return fact


def _move_evidence(step: Step, sighting: Sighting, owner: StoredFact | None, fact: StoredFact) -> None:
    if owner:
        step.uncite(owner.id, sighting.event)
        owner.evidence = [each for each in owner.evidence if each != sighting.event]
        step.save(owner)
    step.cite(fact, sighting.event)


def _set_period(step: Step, fact: StoredFact, period: ValidityPeriod) -> None:
    first, *later = period.sightings
    sightings, ended_by = (first, *later[1 - limits.EVIDENCE_IDS :]), period.end and period.end.event
    if (sightings, ended_by) == (fact.sightings, fact.ended_by):
        return
    if ended_by and not fact.ended_by:
        record(step, fact.id, "completion", "ended", "A later statement contradicts it.")
    fact.sightings, fact.ended_by, fact.status = sightings, ended_by, "ended" if period.end else "holds"
    fact.valid_from, fact.valid_until = first.since, period.end and period.end.since
    fact.first_at, fact.last_at = first.since, sightings[-1].since
    fact.learned_at = min(each.learned for each in sightings)
    step.save(fact)
