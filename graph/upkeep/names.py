"""Finding entities by name, and founding them."""

from nucleate.graph.ids import hash_of
from nucleate.graph.nodes.entity import StoredEntity
from nucleate.graph.ordered import Ordered
from nucleate.graph.space import Index, Space
from nucleate.graph.step import Step
from nucleate.language.lines import one_line
from nucleate.language.names import key_of
from nucleate.schemas.structure import EntityKind


class Names(Index[StoredEntity]):
    """A key belongs to one entity: a merge hands it over."""

    of = StoredEntity

    def __init__(self) -> None:
        self.by_key: dict[str, StoredEntity] = {}
        self.first_words: set[str] = set()
        """Of the keys that have several. It only spares work, so it never shrinks."""

        self.by_mention = Ordered()

    def put(self, node: StoredEntity) -> None:
        self.by_mention.place(node.id, node.last_at.timestamp() if node.status == "active" else None)
        for key in node.keys:
            self.by_key[key] = node
            if " " in key:
                self.first_words.add(key.partition(" ")[0])

    def drop(self, node: StoredEntity) -> None:
        self.by_mention.place(node.id, None)
        for key in node.keys:
            del self.by_key[key]


def entity_named(space: Space, name: str) -> StoredEntity | None:
    return space.index(Names).by_key.get(key_of(one_line(name)))


def found_entity(step: Step, name: str, kind: EntityKind = "thing", place: int = 0) -> StoredEntity:
    """Its id goes by its `place` among the event's names, of which a refold may find more to be new."""
    title = one_line(name)
    entity = StoredEntity(
        id=StoredEntity.prefix + hash_of(StoredEntity.prefix, step.logged.id, place),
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
