"""Someone or something with a name."""

from typing import Literal

from nucleate.graph.nodes.drawn import Mergeable
from nucleate.graph.quotes import summary_of
from nucleate.schemas import Entity
from nucleate.schemas.structure import EntityKind


class StoredEntity(Mergeable):
    prefix = "entity-"
    public = Entity
    plural = "entities"

    type: Literal["entity"] = "entity"
    kind: EntityKind = "thing"
    status: Literal["seed", "active", "merged"] = "seed"
    keys: tuple[str, ...]
    """What each of its names is looked up by."""

    aliases: tuple[str, ...] = ()
    speaks: bool = False
    sitting: int = 0
    sittings: int = 0
    bridges: dict[str, int]
    """Least recently shared first."""

    episodes: tuple[str, ...] = ()
    """The latest few that are in no saga of its own yet."""

    saga: str | None = None

    @property
    def profile(self) -> str:
        return summary_of(self.quotes)

    @property
    def caption(self) -> str:
        refuted = self.evidence and not (self.size or self.speaks)
        return "" if self.merged_into or refuted else ", ".join((self.title, *self.aliases))
