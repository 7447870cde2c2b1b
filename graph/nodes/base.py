"""What every stored node has in common."""

from datetime import datetime
from typing import Any, ClassVar

from pydantic import ConfigDict

from nucleate.graph.mutable import Mutable
from nucleate.schemas import Node

NODE_TYPES: dict[str, type["StoredNode"]] = {}


class StoredNode(Mutable):
    """A node with the fold's working state. Defining a subclass is all that the stores need.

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

    id: str
    type: str

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        if not cls.model_fields["type"].is_required():
            NODE_TYPES[cls.model_fields["type"].default] = cls

    @property
    def caption(self) -> str:
        """What recall finds it by, and shows. Empty keeps it out of recall."""
        return ""

    def standing(self, now: datetime) -> float:
        """What its rank in recall is multiplied by, from 0 to 1."""
        return 1.0

    def view(self, now: datetime) -> Node | None:
        """The node as readers see it at the space's time `now`."""
        if self.public is None:
            return None
        return self.public.model_validate({name: getattr(self, name) for name in self.public.model_fields})
