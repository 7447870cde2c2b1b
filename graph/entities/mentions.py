"""Accumulation: what is named starts as a seed, and becomes an active entity as it comes up again."""

from collections.abc import Sequence
from itertools import combinations

from nucleate.graph.core import tuning
from nucleate.graph.core.changes import EdgeKey
from nucleate.graph.core.derived import may_link, propose
from nucleate.graph.core.history import record
from nucleate.graph.core.quotes import best_of, quote_of, quote_on
from nucleate.graph.core.reading import text_reader
from nucleate.graph.core.sittings import sitting_of
from nucleate.graph.core.step import Step
from nucleate.graph.core.topic import Speakers, text_of, words_of
from nucleate.graph.entities.entity import EntitiesByName, StoredEntity, entity_named, found_entity
from nucleate.language.embedding.word_bags import vector_of
from nucleate.language.reader.names import Name, key_of, names_in, phrases_in
from nucleate.schemas import Calendar, Chat, EdgeType

FULL_BRIDGE = 4
"""Shared events at which the edge between two entities has its full weight."""

read_names = text_reader(names_in)


def meet_speaker(step: Step) -> None:
    """Whoever speaks is a person, and is active at once."""
    assert isinstance(step.event, Chat)
    name = step.event.speaker
    if not name or ((known := entity_named(step.space, name)) and known.speaks) or not key_of(name):
        return
    person = known or _founded(step, Name(name, key_of(name), "person", sure=True))
    person.speaks, person.kind, person.status = True, "person", "active"
    step.cite(person.id, person.evidence)
    step.save(person)


def entities_of(step: Step) -> Sequence[StoredEntity]:
    """Those that `resolve_entities` found in the event."""
    found: Sequence[StoredEntity] = step.worked_out.get(resolve_entities, ())
    return found


def resolve_entities(step: Step) -> None:
    """Find the entities that the event names, and found those that are new."""
    if step.is_echo:
        return
    index, text, words = step.space.index(EntitiesByName), text_of(step), words_of(step)
    greeted, found = step.space.single(Speakers).greeted, dict[str, StoredEntity]()
    for place, name in enumerate((read_names(step) + _listed(step))[: tuning.NAMES_AN_EVENT], 1):
        entity = index.by_key.get(name.key)
        # Whoever a sentence opens with is seldom named any other way.
        if entity is None and (name.sure or name.kind == "person") and name.key not in greeted:
            entity = _founded(step, name, place)
        if entity:
            entity.kind = (name.kind or "thing") if entity.kind == "thing" else entity.kind
            found[name.key] = entity
    several = [] if index.first_words.isdisjoint(words) else [key for key in phrases_in(text) if " " in key]
    for key in several + sorted(index.by_key.keys() & words):
        # In lower case, "apple" is not Apple, and "plot" is a part of "plot 9".
        if (entity := index.by_key.get(key)) is None or any(f" {key} " in f" {each} " for each in found):
            continue
        if " " in key or (not entity.speaks and (len(entity.keys) > 1 or vector_of(key) is None)):
            found[key] = entity
    distinct = {entity.id: entity for entity in found.values()}
    step.worked_out[resolve_entities] = list(distinct.values())[: tuning.NAMES_AN_EVENT]


def _listed(step: Step) -> list[Name]:
    """An entry's place and guests. Addresses and links are no names."""
    if not isinstance(entry := step.event, Calendar):
        return []
    people = [Name(each, key_of(each), "person", True) for each in entry.attendees[: tuning.NAMES_AN_EVENT]]
    place = entry.location.partition(",")[0][:80]
    names = [Name(place, key_of(place), "place", True), *people]
    return [each for each in names if each.key and "@" not in each.text and "://" not in each.text]


def _founded(step: Step, name: Name, place: int = 0) -> StoredEntity:
    entity = found_entity(step, name.text, name.kind or "thing", place)
    first, _, rest = name.key.partition(" ")
    namesake = step.space.index(EntitiesByName).by_key.get(first) if rest else None
    if namesake and name.kind == namesake.kind == "person":
        propose(step, entity, namesake, "One is the other's first name.")
    return entity


def mention_entities(step: Step) -> None:
    entities = entities_of(step)
    for one, other in combinations(entities, 2):
        _bridge(step, one, other)
    for entity in entities:
        sitting = sitting_of(step)
        entity.size, entity.sittings = entity.size + 1, entity.sittings + (sitting != entity.sitting)
        entity.sitting = sitting
        entity.span(step.at)
        step.cite(entity.id, entity.evidence)
        _quote(step, entity)
        established = entity.sittings >= tuning.ACTIVE_SITTINGS or entity.size >= tuning.ACTIVE_MENTIONS
        if entity.status == "seed" and established:
            entity.status, why = "active", f"It has been named {entity.size} times."
            record(step, entity.id, "accumulation", "activated", why)
        step.save(entity)


def _quote(step: Step, entity: StoredEntity) -> None:
    quote, subjects = quote_of(step), [key.partition(" ")[0] for key in entity.keys]
    if not (quote and any(each in quote.text.lower() for each in subjects)):
        quote = next(filter(None, (quote_on(step, each) for each in subjects)), None)
    if quote:
        raised = quote.raised(step.seconds / tuning.QUOTE_SPAN)
        entity.quotes = best_of(entity.quotes, [raised], tuning.PROFILE_LINES)


def _bridge(step: Step, one: StoredEntity, other: StoredEntity) -> None:
    """Each keeps its strongest few. Of equals, the one shared longest ago gives way."""
    if not may_link(one, other):
        return
    shared = min(one.bridges.pop(other.id, 0), other.bridges.pop(one.id, 0)) + 1
    for own, far in ((one, other), (other, one)):
        if len(own.bridges) >= tuning.BRIDGES:
            del own.bridges[weakest := min(own.bridges, key=own.bridges.__getitem__)]
            step.set_edge(
                EdgeKey(min(own.id, weakest), EdgeType.RELATED_TO.value, max(own.id, weakest)), None
            )
            if (dropped := step.space.get(StoredEntity, weakest)) and dropped.bridges.pop(own.id, 0):
                step.save(dropped)
        own.bridges[far.id] = shared
    if shared <= FULL_BRIDGE:
        source, target = sorted((one.id, other.id))
        step.link(source, EdgeType.RELATED_TO, target, (1 + shared / FULL_BRIDGE) / 2)
