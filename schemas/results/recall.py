"""What recall answers with."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from nucleate.schemas.contract import Contract
from nucleate.schemas.events.observations import byline
from nucleate.schemas.nodes.base import EdgeType

__all__ = ["Hit", "Hop", "Prompt"]

RecallMode = Literal["keyword", "semantic", "hybrid", "deep"]
Use = Literal["cite", "cautious", "associate-only"]


class Hop(Contract):
    """One node or event on the way to a hit."""

    id: str
    type: str
    text: str
    edge: EdgeType | None = Field(
        description="The edge that led here, in either direction. None at the start."
    )


class Hit(Contract):
    """An event or a node that a query recalls."""

    id: str = Field(description="Of an event, the producer's.")
    type: str = Field(description="`event`, or the node's type.")
    text: str
    score: float = Field(description="From 0 to 1.")
    use: Use = Field(
        description="`cite`: words and meaning agree, and nothing contradicts it. `cautious`: one of them "
        "does. `associate-only`: it was reached only through the graph or the turns around it."
    )
    at: datetime
    evidence: list[str] = Field(description="Ids of the latest 20 events behind it.")
    speaker: str | None = None
    forwarded_from: str | None = Field(default=None, description="Who wrote it, if the speaker did not.")
    thread: str | None = None
    corrected_by: str | None = Field(default=None, description="The id of the event that puts it right.")
    path: list[Hop] = Field(default=[], description="In deep mode: from what the query matched to this hit.")

    @property
    def byline(self) -> str:
        """The speaker, with the author if it is a forward."""
        return byline(self.speaker, self.forwarded_from)


class Prompt(Contract):
    """What an assistant should be told for one turn."""

    text: str
    recalled: list[str] = Field(description="Ids of the recalled events and nodes that it holds.")
