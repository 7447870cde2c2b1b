"""An intent, with what later messages are matched against."""

from typing import Literal

from nucleate.graph.nodes.base import StoredNode
from nucleate.schemas import Intent


class StoredIntent(StoredNode, Intent):
    prefix = "i-"
    public = Intent

    type: Literal["intent"] = "intent"
    words: list[str]
    deadline: str | None = None
    """The id of its time node."""
