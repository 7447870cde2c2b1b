"""Keeping facts in step with all that has been stated, whatever the order in which it arrived."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime

from nucleate.graph.core.history import record
from nucleate.graph.core.ids import event_node_id
from nucleate.graph.core.indexes import SortedIds
from nucleate.graph.core.space import Index, Space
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

Statement = tuple[Sighting, Claim]


@dataclass
class ValidityPeriod:
    """One stretch of time in which a claim held."""

    claim: Claim
    sightings: list[Sighting]
    end: Sighting | None = None


def statements_of(facts: Iterable[StoredFact]) -> list[Statement]:
    return [(sighting, fact.claim) for fact in facts for sighting in fact.sightings]


def value_of(claim: Claim) -> tuple[str, str]:
    return claim.predicate, key_of(claim.object)


def runs_of(statements: Iterable[Statement]) -> list[ValidityPeriod]:
    runs: list[ValidityPeriod] = []
    running: dict[tuple[str, str], ValidityPeriod] = {}
    for sighting, claim in sorted(statements):
        for value, run in list(running.items()):
            if claim.ends(run.claim.predicate, run.claim.object):
                running.pop(value).end = sighting
        if not claim.ended:
            if value_of(claim) not in running:
                runs.append(running.setdefault(value_of(claim), ValidityPeriod(claim, [])))
            running[value_of(claim)].sightings.append(sighting)
    return runs


class FactsBySlot(Index[StoredFact]):
    of = StoredFact

    def __init__(self) -> None:
        self.by_rivalry: dict[str, SortedIds] = defaultdict(SortedIds)

    def put(self, node: StoredFact) -> None:
        self.by_rivalry[node.rivalry].place(node.id, node.last_at.timestamp() if node.sightings else None)

    def drop(self, node: StoredFact) -> None:
        self.by_rivalry[node.rivalry].place(node.id, None)


def _rivalry(subject_key: str, claim: Claim) -> str:
    """Where a predicate holds many values, only statements about the same thing are rivals."""
    if group := EXCLUSIVE.get(claim.predicate):
        return f"{subject_key}|{min(group)}"
    predicate = min(claim.predicate, OPPOSITES.get(claim.predicate, claim.predicate))
    return f"{subject_key}|{predicate}|{key_of(claim.object).rpartition(' ')[2]}"


def rivals_of(space: Space, claim: Claim) -> list[StoredFact]:
    """Under any of the subject's names."""
    entity, index = entity_named(space, claim.subject), space.index(FactsBySlot).by_rivalry
    rivalries = [_rivalry(key, claim) for key in (entity.keys if entity else [key_of(claim.subject)])]
    ids = [each for rivalry in rivalries if rivalry in index for each in index[rivalry].last(tuning.RIVALS)]
    return [fact for each in ids if (fact := space.get(StoredFact, each))]


def resolved(step: Step, claim: Claim) -> Claim:
    return Claim(subject_of(step, claim.subject), claim.predicate, one_line(claim.object), claim.ended)


def note_fact(step: Step, claim: Claim, since: datetime, event_id: str | None = None) -> None:
    """Take in one statement, whose subject is `resolved`. An annotation gives the id of its message."""
    source = event_id or step.logged.id, thread_name(step.event), event_id is not None
    sighting = Sighting(since, step.logged.position, step.now, *source)
    rivals = rivals_of(step.space, claim)
    if any(each.event == sighting.event and told == claim for each, told in statements_of(rivals)):
        return
    if claim.ended:
        denial = _founded(step, claim, sighting)
        denial.denial, denial.sightings = True, (sighting,)
        step.save(denial)
    _settle(step, rivals, [(sighting, claim)])


def strike(step: Step, fact: StoredFact, events: Collection[str]) -> None:
    """Take back what these events said of a fact, as if it had never been said."""
    rivals = [fact, *(each for each in rivals_of(step.space, fact.claim) if each is not fact)]
    fact.sightings = tuple(each for each in fact.sightings if each.event not in events)
    if not fact.sightings:
        fact.status, fact.valid_until, fact.ended_by = "corrected", None, step.logged.id
        record(step, fact.id, "completion", "corrected", "It was never so.")
    step.save(fact)
    _settle(step, [each for each in rivals if each.sightings], [])


def _settle(step: Step, rivals: list[StoredFact], new: list[Statement]) -> None:
    """Each run keeps the fact that its sightings had. A late statement can cut a run in two."""
    facts = [each for each in rivals if not each.denial]
    owners = {(sighting, value_of(fact.claim)): fact for fact in facts for sighting in fact.sightings}
    spare = {fact.id: fact for fact in facts}
    for run in runs_of(statements_of(rivals) + new):
        before = [owners.get((sighting, value_of(run.claim))) for sighting in run.sightings]
        own = next((each for each in before if each and each.id in spare), None)
        fact = spare.pop(own.id) if own else _founded(step, run.claim, run.sightings[0])
        for sighting, owner in zip(run.sightings, before, strict=True):
            if owner is not fact:
                _move(step, sighting, owner, fact)
        _follow(step, fact, run)
    for fact in spare.values():
        step.remove(fact)


def _founded(step: Step, claim: Claim, first: Sighting) -> StoredFact:
    fact = StoredFact(
        id=step.new_id(StoredFact),
        title=f"{claim.subject} {claim.predicate} {claim.object}",
        subject=claim.subject,
        predicate=claim.predicate,
        object=claim.object,
        rivalry=_rivalry(key_of(claim.subject), claim),
        first_at=first.since,
        last_at=first.since,
        valid_from=first.since,
        learned_at=first.learned,
        evidence=[],
    )
    for edge, name in ((EdgeType.PART_OF, claim.subject), (EdgeType.RELATED_TO, claim.object)):
        # A speaker has a great many facts, and an edge to each would lead from anything to everything.
        if (entity := entity_named(step.space, name)) and not (entity.speaks or claim.ended):
            step.link(fact.id, edge, entity.id)
    return fact


def _move(step: Step, sighting: Sighting, owner: StoredFact | None, fact: StoredFact) -> None:
    if owner:
        for kind in (EdgeType.GROUNDS, EdgeType.REINFORCES):
            step.unlink(event_node_id(sighting.event), kind, owner.id)
        owner.evidence = [each for each in owner.evidence if each != sighting.event]
        step.save(owner)
    step.cite(fact.id, fact.evidence, sighting.event)


def _follow(step: Step, fact: StoredFact, run: ValidityPeriod) -> None:
    first, *later = run.sightings
    sightings, ended_by = (first, *later[1 - limits.EVIDENCE_IDS :]), run.end and run.end.event
    if (sightings, ended_by) == (fact.sightings, fact.ended_by):
        return
    if ended_by and not fact.ended_by:
        record(step, fact.id, "completion", "ended", "A later statement contradicts it.")
    fact.sightings, fact.ended_by, fact.status = sightings, ended_by, "ended" if run.end else "holds"
    fact.valid_from, fact.valid_until = first.since, run.end and run.end.since
    fact.first_at, fact.last_at = first.since, sightings[-1].since
    fact.learned_at = min(each.learned for each in sightings)
    step.save(fact)
