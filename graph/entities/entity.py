"""An entity is someone or something with a name. This file has the node, and the ways to look one up."""

from collections.abc import Sequence
from typing import Literal

from nucleate.graph.core.derived import Mergeable
from nucleate.graph.core.ids import hash_of
from nucleate.graph.core.indexes import sorted_index
from nucleate.graph.core.quotes import summary_of
from nucleate.graph.core.space import Index, Space
from nucleate.graph.core.step import Step
from nucleate.language.reader.names import key_of
from nucleate.language.wording.lines import one_line
from nucleate.schemas import Entity
from nucleate.schemas.nodes.structure import EntityKind


class StoredEntity(Mergeable):
    prefix = "entity-"
    public = Entity
    plural = "entities"

    type: Literal["entity"] = "entity"
    kind: EntityKind = "thing"
    status: Literal["seed", "active", "merged"] = "seed"
    keys: tuple[str, ...]
    """The lookup key of each of its names."""

    aliases: tuple[str, ...] = ()
    speaks: bool = False
    sitting: int = 0
    sittings: int = 0
    bridges: dict[str, int]
    """How many events it shares with each linked entity, least recently shared first."""

    episodes: tuple[str, ...] = ()
    """Its latest episodes that are not yet in a saga about it."""

    saga: str | None = None

    @property
    def profile(self) -> str:
        return summary_of(self.quotes)

    @property
    def caption(self) -> str:
        refuted = self.evidence and not (self.size or self.speaks)
        return "" if self.merged_into or refuted else ", ".join((self.title, *self.aliases))


ACTIVE_ENTITIES = sorted_index(StoredEntity, lambda each: each.last_at if each.status == "active" else None)


class EntitiesByName(Index[StoredEntity]):
    """Each key belongs to one entity. A merge moves the keys to the merge target."""

    of = StoredEntity

    def __init__(self) -> None:
        self.by_key: dict[str, StoredEntity] = {}
        self.first_words: set[str] = set()
        """The first words of keys with several words. A stale word only costs time, so none is removed."""

    def put(self, node: StoredEntity) -> None:
        for key in node.keys:
            self.by_key[key] = node
            if " " in key:
                self.first_words.add(key.partition(" ")[0])

    def drop(self, node: StoredEntity) -> None:
        for key in node.keys:
            del self.by_key[key]


def entities_of(step: Step) -> Sequence[StoredEntity]:
    """Return the entities that the rule `resolve_entities` found in the event."""
    return step.cache.get(entities_of) or ()


def entity_named(space: Space, name: str) -> StoredEntity | None:
    return space.index(EntitiesByName).by_key.get(key_of(one_line(name)))


def create_entity(step: Step, name: str, kind: EntityKind = "thing", ordinal: int = 0) -> StoredEntity:
    """The id comes from the name's `ordinal` in the event, so it holds if a refold finds other names new."""
    title = one_line(name)
    entity = StoredEntity(
        id=StoredEntity.prefix + hash_of(StoredEntity.prefix, step.logged.id, ordinal),
        title=title[:1].upper() + title[1:],
        kind=kind,
        keys=(key_of(title),),
        first_at=step.at,
        last_at=step.at,
        evidence=[],
        bridges={},
    )
    step.save(entity)
    return entity
