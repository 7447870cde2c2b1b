"""The graph as a star map."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from nucleate.schemas.contract import Contract
from nucleate.schemas.nodes import EdgeType

Galaxy = Literal["people", "places", "events", "interests", "projects"]


class Star(Contract):
    """An event."""

    id: str = Field(description="The producer's.")
    at: datetime
    speaker: str | None = None
    text: str | None = Field(default=None, description="Its opening. None where words were not asked for.")


class Constellation(Contract):
    """An entity, a concept, an intent or a calendar entry."""

    id: str
    type: str
    title: str
    status: str
    galaxy: Galaxy
    seat: int = Field(
        description="Its place in its galaxy, in order of appearance, from 0. At the core, the owner is -1 "
        "and the assistant -2."
    )
    size: int = Field(description="How many events it has. An intent counts at most 20.")
    weight: float = Field(description="How much it stands out now: by its size, and by how fresh it is.")
    appeared_at: datetime
    closed_at: datetime | None = None
    merged_at: datetime | None = None
    merged_into: str | None = None
    stars: list[str] = Field(default=[], description="Ids of its latest events.")


class Bridge(Contract):
    """An edge between two constellations, or events that they share."""

    source: str
    target: str
    type: EdgeType | None = Field(description="None if only shared events join them.")
    shared: int = Field(description="How many of the listed stars both have.")
    appeared_at: datetime = Field(description="Of the first of those, or of the edge's latest change.")


class Sky(Contract):
    """A bounded part of a space's star map."""

    space: str
    generation: int = 0
    as_of: datetime | None = None
    timezone: str | None = None
    owner: str | None = None
    assistant: str | None = None
    events: int = 0
    half_life_days: float = Field(description="How fast a star dims.")
    seats: dict[Galaxy, int] = Field(description="How many each galaxy has in all.")
    constellations: list[Constellation] = []
    bridges: list[Bridge] = []
    stars: list[Star] = Field(default=[], description="Oldest first. The latest few may be in none.")
