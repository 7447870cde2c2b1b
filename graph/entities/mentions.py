"""The rules for names. A new name starts as a seed, and becomes an active entity when it comes up again."""

from itertools import combinations

from nucleate.graph.core.derived import may_link, propose
from nucleate.graph.core.history import record
from nucleate.graph.core.node import EdgeKey
from nucleate.graph.core.quotes import best_of, quote_about
from nucleate.graph.core.sittings import enter_sitting
from nucleate.graph.core.speakers import KNOWN_SPEAKER_WORDS, Speakers, role_of
from nucleate.graph.core.step import Step
from nucleate.graph.core.topic import own_text_of, text_of, text_reader, words_of
from nucleate.graph.entities import tuning
from nucleate.graph.entities.entity import (
    EntitiesByName,
    StoredEntity,
    create_entity,
    entities_of,
    entity_named,
)
from nucleate.language.embedding.word_bags import vector_of
from nucleate.language.lexicon import PHRASES
from nucleate.language.reader.names import Name, key_of, names_in, phrases_in
from nucleate.language.text import split_words
from nucleate.schemas import Calendar, Chat, EdgeType

read_names = text_reader(names_in)

GREETING_CHARACTERS = 40


def create_speaker_entity(step: Step[Chat]) -> None:
    """Make the speaker an active entity of the kind "person"."""
    name = step.event.speaker
    if not name or ((known := entity_named(step.space, name)) and known.speaks) or not key_of(name):
        return
    person = known or _create(step, Name(name, key_of(name), "person", sure=True))
    person.speaks, person.kind, person.status = True, "person", "active"
    step.cite(person)
    step.save(person)


def learn_nickname(step: Step) -> None:
    """Remember the name in a greeting: "Hey Mel!" may address someone whom the log calls Melanie."""
    if found := PHRASES["greeted"].match(own_text_of(step), 0, GREETING_CHARACTERS):
        speakers, word = step.space.single(Speakers), found["name"].lower()
        if word not in speakers.words and word not in speakers.greeted:
            speakers.greeted = (*speakers.greeted, word)[-KNOWN_SPEAKER_WORDS:]
            step.save(speakers)


def learn_speaker(step: Step[Chat]) -> None:
    """Remember the first word of each new speaker's name, which is what others call them."""
    speakers = step.space.single(Speakers)
    for word in split_words(step.event.speaker or "")[:1]:
        if word not in speakers.words:
            speakers.words = (*speakers.words, word)[-KNOWN_SPEAKER_WORDS:]
            step.save(speakers)
        if word not in speakers.owners and role_of(step.event, step.space) == "user":
            speakers.owners = (*speakers.owners, word)[-KNOWN_SPEAKER_WORDS:]
            step.save(speakers)


def resolve_entities(step: Step) -> None:
    """Find the entities that the event names, and create those that are new."""
    if step.is_echo:
        return
    index, text, words = step.space.index(EntitiesByName), text_of(step), words_of(step)
    greeted, found = step.space.single(Speakers).greeted, dict[str, StoredEntity]()
    for ordinal, name in enumerate((read_names(step) + _calendar_names(step))[: tuning.NAMES_PER_EVENT], 1):
        entity = index.by_key.get(name.key)
        # A person's name often comes only at the start of a sentence, where its capital proves nothing.
        if entity is None and (name.sure or name.kind == "person") and name.key not in greeted:
            entity = _create(step, name, ordinal)
        if entity:
            entity.kind = (name.kind or "thing") if entity.kind == "thing" else entity.kind
            found[name.key] = entity
    phrases = [] if index.first_words.isdisjoint(words) else [key for key in phrases_in(text) if " " in key]
    for key in phrases + sorted(index.by_key.keys() & words):
        # In lower case, "apple" is not Apple, and "plot" is a part of "plot 9".
        if (entity := index.by_key.get(key)) is None or any(f" {key} " in f" {each} " for each in found):
            continue
        if " " in key or (not entity.speaks and (len(entity.keys) > 1 or vector_of(key) is None)):
            found[key] = entity
    distinct = {entity.id: entity for entity in found.values()}
    step.cache[entities_of] = list(distinct.values())[: tuning.NAMES_PER_EVENT]


def _calendar_names(step: Step) -> list[Name]:
    """Return a calendar entry's location and attendees, except for email addresses and links."""
    if not isinstance(entry := step.event, Calendar):
        return []
    people = [Name(each, key_of(each), "person", True) for each in entry.attendees[: tuning.NAMES_PER_EVENT]]
    place = entry.location.partition(",")[0][:80]
    names = [Name(place, key_of(place), "place", True), *people]
    return [each for each in names if each.key and "@" not in each.text and "://" not in each.text]


def _create(step: Step, name: Name, ordinal: int = 0) -> StoredEntity:
    """Create an entity, and propose a merge if a known person has its first word as their name."""
    entity = create_entity(step, name.text, name.kind or "thing", ordinal)
    first, _, rest = name.key.partition(" ")
    namesake = step.space.index(EntitiesByName).by_key.get(first) if rest else None
    if namesake and name.kind == namesake.kind == "person":
        propose(step, entity, namesake, "One is the other's first name.")
    return entity


def mention_entities(step: Step) -> None:
    """Count a mention of each entity that the event names, and link those entities to each other."""
    entities = entities_of(step)
    for one, other in combinations(entities, 2):
        _link_pair(step, one, other)
    for entity in entities:
        sitting = enter_sitting(step)
        entity.size, entity.sittings = entity.size + 1, entity.sittings + (sitting != entity.sitting)
        entity.sitting = sitting
        entity.extend_span(step.at)
        step.cite(entity)
        if quote := quote_about(step, [key.partition(" ")[0] for key in entity.keys]):
            entity.quotes = best_of(entity.quotes, [quote], tuning.PROFILE_QUOTES)
        established = entity.sittings >= tuning.ACTIVE_SITTINGS or entity.size >= tuning.ACTIVE_MENTIONS
        if entity.status == "seed" and established:
            entity.status, why = "active", f"It has been named {entity.size} times."
            record(step, entity.id, "accumulation", "activated", why)
        step.save(entity)


def _link_pair(step: Step, one: StoredEntity, other: StoredEntity) -> None:
    """Count an event that names both. An entity with too many links drops its weakest, oldest first."""
    if not may_link(one, other):
        return
    shared = min(one.bridges.pop(other.id, 0), other.bridges.pop(one.id, 0)) + 1
    for own, partner in ((one, other), (other, one)):
        if len(own.bridges) >= tuning.MAX_LINKS:
            del own.bridges[weakest := min(own.bridges, key=own.bridges.__getitem__)]
            step.set_edge(
                EdgeKey(min(own.id, weakest), EdgeType.RELATED_TO.value, max(own.id, weakest)), None
            )
            if (dropped := step.space.get(StoredEntity, weakest)) and dropped.bridges.pop(own.id, 0):
                step.save(dropped)
        own.bridges[partner.id] = shared
    if shared <= tuning.FULL_LINK_EVENTS:
        source, target = sorted((one.id, other.id))
        step.link(source, EdgeType.RELATED_TO, target, (1 + shared / tuning.FULL_LINK_EVENTS) / 2)
