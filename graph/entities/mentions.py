"""Accumulation: what is named starts as a seed, and becomes an active entity as it comes up again."""

from itertools import combinations

from nucleate.graph.core.derived import may_link, propose
from nucleate.graph.core.history import record
from nucleate.graph.core.node import EdgeKey
from nucleate.graph.core.quotes import QUOTE_SPAN, best_of, quote_of, quote_on
from nucleate.graph.core.sittings import enter_sitting
from nucleate.graph.core.speakers import KNOWN_SPEAKER_WORDS, Speakers, role_of
from nucleate.graph.core.step import Step
from nucleate.graph.core.topic import text_of, text_reader, words_of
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

FULL_BRIDGE = 4
"""Shared events at which the edge between two entities has its full weight."""

read_names = text_reader(names_in)

GREETING_CHARACTERS = 40


def create_speaker_entity(step: Step) -> None:
    """Whoever speaks is a person, and is active at once."""
    assert isinstance(step.event, Chat)
    name = step.event.speaker
    if not name or ((known := entity_named(step.space, name)) and known.speaks) or not key_of(name):
        return
    person = known or _founded(step, Name(name, key_of(name), "person", sure=True))
    person.speaks, person.kind, person.status = True, "person", "active"
    step.cite(person.id, person.evidence)
    step.save(person)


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
    step.cache[entities_of] = list(distinct.values())[: tuning.NAMES_AN_EVENT]


def _listed(step: Step) -> list[Name]:
    """An entry's place and guests. Addresses and links are no names."""
    if not isinstance(entry := step.event, Calendar):
        return []
    people = [Name(each, key_of(each), "person", True) for each in entry.attendees[: tuning.NAMES_AN_EVENT]]
    place = entry.location.partition(",")[0][:80]
    names = [Name(place, key_of(place), "place", True), *people]
    return [each for each in names if each.key and "@" not in each.text and "://" not in each.text]


def _founded(step: Step, name: Name, place: int = 0) -> StoredEntity:
    entity = create_entity(step, name.text, name.kind or "thing", place)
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
        sitting = enter_sitting(step)
        entity.size, entity.sittings = entity.size + 1, entity.sittings + (sitting != entity.sitting)
        entity.sitting = sitting
        entity.extend_span(step.at)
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
        raised = quote.raised(step.timestamp / QUOTE_SPAN)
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


def learn_speaker(step: Step) -> None:
    """Remember the first word of each new speaker's name, which is what others call them."""
    assert isinstance(step.event, Chat)
    speakers = step.space.single(Speakers)
    for word in split_words(step.event.speaker or "")[:1]:
        if word not in speakers.words:
            speakers.words = (*speakers.words, word)[-KNOWN_SPEAKER_WORDS:]
            step.save(speakers)
        if word not in speakers.owners and role_of(step.event, step.space) == "user":
            speakers.owners = (*speakers.owners, word)[-KNOWN_SPEAKER_WORDS:]
            step.save(speakers)


def learn_nickname(step: Step) -> None:
    """ "Hey Mel!" names someone whom the log may know only as Melanie."""
    if found := PHRASES["greeted"].match(step.event.wording, 0, GREETING_CHARACTERS):
        speakers, word = step.space.single(Speakers), found["name"].lower()
        if word not in speakers.words and word not in speakers.greeted:
            speakers.greeted = (*speakers.greeted, word)[-KNOWN_SPEAKER_WORDS:]
            step.save(speakers)
