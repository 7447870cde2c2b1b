"""The base class of stored nodes, and the key of an edge."""

from datetime import datetime
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from pydantic import BaseModel, ConfigDict

from nucleate.schemas import Node


class Mutable(BaseModel):
    if not TYPE_CHECKING:
        # Pydantic's own only keeps track of which fields were set, at ten times the cost.
        __setattr__ = object.__setattr__


class StoredNode(Mutable):
    """A node with the fold's working state. List each subclass in `pipeline.NODE_TYPES`.

    Every field must survive a round trip through JSON. So a datetime has a fixed offset and never a ZoneInfo,
    whose arithmetic would differ after a reload, and an optional field has no default other than None.
    """

    model_config = ConfigDict(extra="forbid", ser_json_bytes="base64", val_json_bytes="base64")
    prefix: ClassVar[str]
    """Starts the id of each node of this type. It is unique to the type, and ends with a hyphen."""

    public: ClassVar[type[Node] | None] = None
    """The model that the API returns for the node. None keeps the node internal to the fold."""

    plural: ClassVar[str] = ""
    """The name of this type in the filters of `recall` and `browse`."""

    groups_events: ClassVar[bool] = True
    """Whether an edge to this node is enough to keep an event from being an orphan."""

    id: str
    type: str

    @property
    def caption(self) -> str:
        """The text that recall searches and shows. An empty caption keeps the node out of recall."""
        return ""

    def rank_factor(self, now: datetime) -> float:
        """Return the factor, from 0 to 1, by which recall multiplies the node's score."""
        return 1.0

    def view(self, now: datetime) -> Node | None:
        """Return the node's public model as of the space's time `now`."""
        if self.public is None:
            return None
        fields = {name: getattr(self, name) for name in self.public.model_fields}
        return self.public.model_validate(fields | self.fields_at(now))

    def fields_at(self, now: datetime) -> dict[str, object]:
        """Return the public fields that are not stored, because they change as time passes."""
        return {}


class EdgeKey(NamedTuple):
    source: str
    type: str
    target: str
