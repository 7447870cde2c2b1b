"""The facts as of a time, and as one person knows them."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime

from nucleate.graph.core.preferences import Preferences
from nucleate.graph.core.space import Space
from nucleate.graph.entities.entity import entity_named
from nucleate.graph.episodes.nodes import StoredThread
from nucleate.graph.facts import tuning
from nucleate.graph.facts.nodes import StoredFact
from nucleate.graph.facts.revision import claims_of, periods_of, value_of
from nucleate.graph.facts.subjects import same_subject
from nucleate.language.reader.names import key_of


def facts_in(
    space: Space, as_of: datetime | None, about: str | None, known_to: str | None, learned_by: datetime | None
) -> list[StoredFact]:
    """The facts that hold at `as_of`, or else now. With `known_to` or `learned_by`, they are copies."""
    facts = [fact for fact in space.every(StoredFact) if fact.sightings]
    if known_to is not None or learned_by is not None:
        facts = list(
            _rebuilt_from(facts, None if known_to is None else _threads_of(space, known_to), learned_by)
        )
    found = [
        fact
        for fact in facts
        if not fact.denial and _holds(fact, as_of) and (about is None or _is_about(space, fact, about))
    ]
    return sorted(found, key=lambda fact: (fact.subject, fact.predicate, fact.valid_from, fact.id))


def facts_by_entity(space: Space) -> dict[str, list[StoredFact]]:
    """The latest facts that hold, by the id of the entity that is their subject."""
    found: dict[str, list[StoredFact]] = defaultdict(list)
    for fact in sorted(space.every(StoredFact), key=lambda each: (each.last_at, each.id), reverse=True):
        entity = entity_named(space, fact.subject) if fact.holds else None
        if entity and len(found[entity.id]) < tuning.PROFILE_FACTS:
            found[entity.id].append(fact)
    return found


def _holds(fact: StoredFact, moment: datetime | None) -> bool:
    if moment is None:
        return fact.valid_until is None
    return fact.valid_from <= moment and (fact.valid_until is None or moment < fact.valid_until)


def _is_about(space: Space, fact: StoredFact, name: str) -> bool:
    owned = key_of(fact.subject).startswith(f"{key_of(name)} ") and "'s " in fact.subject
    return owned or same_subject(space, name, fact.subject) or same_subject(space, name, fact.object)


def _threads_of(space: Space, person: str) -> set[str] | None:
    """The threads in which the person has spoken. None, for the configured owner, means all of them."""
    if (owner := space.single(Preferences).owner) and same_subject(space, person, owner):
        return None
    return {
        thread.title
        for thread in space.every(StoredThread)
        if any(
            same_subject(space, person, speaker) or key_of(person) == key_of(speaker).partition(" ")[0]
            for speaker in thread.speakers
        )
    }


def _rebuilt_from(
    facts: list[StoredFact], threads: set[str] | None, by: datetime | None
) -> Iterator[StoredFact]:
    """The facts as they would be with only the sightings in these threads that were learned by then."""
    slots = defaultdict(list)
    for fact in facts:
        slots[fact.rivalry].append(fact)
    for slot_facts in slots.values():
        owners = {
            (each, value_of(fact.claim)): fact
            for fact in slot_facts
            if not fact.denial
            for each in fact.sightings
        }
        heard = [
            (sighting, claim)
            for sighting, claim in claims_of(slot_facts)
            if (threads is None or sighting.thread in threads) and (by is None or sighting.learned <= by)
        ]
        for period in periods_of(heard):
            first, end = period.sightings[0], period.end
            yield owners[first, value_of(period.claim)].model_copy(
                update={
                    "status": "ended" if end else "holds",
                    "valid_from": first.since,
                    "valid_until": end and end.since,
                    "ended_by": end and end.event,
                    "evidence": [each.event for each in period.sightings],
                }
            )
