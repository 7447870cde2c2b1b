"""A deadline or a calendar entry."""

from datetime import datetime
from typing import Literal

from nucleate.graph.nodes.base import StoredNode
from nucleate.schemas import Calendar, Time


class StoredTime(StoredNode, Time):
    prefix = "t-"
    public = Time

    type: Literal["time"] = "time"
    entry: Calendar | None = None
    """The winning version of a calendar entry."""

    event_id: str | None = None
    revised_at: datetime | None = None
    zone: str | None = None
    cluster: str | None = None
