"""What every stored node has in common."""

from datetime import datetime
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from pydantic import BaseModel, ConfigDict

from nucleate.schemas import Node


class Mutable(BaseModel):
    if not TYPE_CHECKING:
        # Pydantic's own only keeps track of which fields were set, at ten times the cost.
        __setattr__ = object.__setattr__


class StoredNode(Mutable):
    """A node with the fold's working state. The stores know it once `pipeline.NODE_TYPES` lists it.

    A field must come back from JSON unchanged. So a datetime has a fixed offset, never a ZoneInfo,
    whose arithmetic would differ after a reload. And a field that can be None defaults to None, if at all.
    """

    model_config = ConfigDict(extra="forbid", ser_json_bytes="base64", val_json_bytes="base64")
    prefix: ClassVar[str]
    """How its ids start. It is its own, and ends with a hyphen."""

    public: ClassVar[type[Node] | None] = None
    """What readers see of it. None keeps it to the fold."""

    plural: ClassVar[str] = ""
    """What `recall` and `browse` call its kind."""

    groups_events: ClassVar[bool] = True
    """Whether an event that is linked to it belongs somewhere, and so is no orphan."""

    id: str
    type: str

    @property
    def caption(self) -> str:
        """What recall finds it by, and shows. Empty keeps it out of recall."""
        return ""

    def rank_factor(self, now: datetime) -> float:
        """What its rank in recall is multiplied by, from 0 to 1."""
        return 1.0

    def view(self, now: datetime) -> Node | None:
        """The node as readers see it at the space's time `now`."""
        if self.public is None:
            return None
        return self.public.model_validate({name: getattr(self, name) for name in self.public.model_fields})


class EdgeKey(NamedTuple):
    source: str
    type: str
    target: str
