"""What the dashboard shows: what is open, the star map, and how the installation is running."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from nucleate.schemas.contract import Contract
from nucleate.schemas.nodes.base import Concept, EdgeType, Intent
from nucleate.schemas.results.planning import RankedIntent
from nucleate.schemas.results.snapshot import SpaceStats
from nucleate.schemas.signals import Reject, Signal

__all__ = [
    "Bridge",
    "Constellation",
    "ExplainedIntent",
    "Outlook",
    "Partition",
    "Pipeline",
    "Rise",
    "ServerState",
    "Sky",
    "Star",
    "Vitals",
    "WorkerState",
]

Galaxy = Literal["people", "places", "events", "interests", "projects"]


class Star(Contract):
    """An event, as the dashboard shows it."""

    id: str = Field(description="The producer's.")
    at: datetime
    speaker: str | None = Field(default=None, description="With the author, if it is a forward.")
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


class Rise(Contract):
    """What one event did to an intent's density."""

    at: datetime
    before: float
    after: float


class ExplainedIntent(RankedIntent):
    curve: list[Rise] = Field(description="Oldest first. It ends at the density that the intent records.")
    messages: list[Star] = Field(description="Its latest 20, oldest first.")


class Outlook(Contract):
    """Each list is cut to the limit that was asked for."""

    as_of: datetime | None = None
    timezone: str | None = None
    open: int = Field(default=0, description="How many intents are open or in progress.")
    intents: list[ExplainedIntent] = Field(default=[], description="Most pressing first.")
    snoozed: list[Intent] = Field(default=[], description="Soonest to wake first.")
    forming: list[Concept] = Field(default=[], description="Clusters, closest to their threshold first.")


class Vitals(Contract):
    """One space's figures, all read from its store."""

    stats: SpaceStats
    arrivals: list[int] = Field(
        description="Stored events, commands and ticks by the second in which they were produced: the last "
        "60, oldest first. Past 600 in all, they are counted from an even sample."
    )
    latencies_ms: list[float] = Field(
        description="From producing a cause to the commit of its signal, for the latest 200, oldest first."
    )
    snapshot_age_seconds: float | None = Field(
        description="How long the first event that Redis's snapshot lacks has waited, or 0. None when no "
        "snapshot is kept, and one is made on reading."
    )
    crystallized: list[Signal] = Field(description="The latest few among those 200 signals, latest first.")
    intents: dict[str, int] = Field(description="How many have each status.")
    welcomed: int = Field(description="Verdicts of done, accept or modify, on the topics still calibrated.")
    dismissed: int
    rejected: int
    rejects: list[Reject] = Field(description="The latest 20, latest first.")


class ServerState(Contract):
    name: str
    up: bool
    milliseconds: float = Field(description="How long it took to answer, or to fail.")


class Partition(Contract):
    topic: str
    partition: int
    end: int = Field(description="The offset past Kafka's last record.")
    lag: int | None = Field(description="Offsets between the store's cursor and the end. None without it.")


class WorkerState(Contract):
    """A member of the workers' consumer group."""

    id: str
    host: str
    partitions: dict[str, list[int]] = Field(description="By topic.")


class Pipeline(Contract):
    """What all spaces share. A figure is None while the server that knows it is down."""

    mode: Literal["embedded", "cluster"]
    servers: list[ServerState]
    partitions: list[Partition] | None = []
    workers: list[WorkerState] | None = []
    outbox: int | None = Field(default=0, description="Signals and rejects that Kafka may not have yet.")
    rejects: list[Reject] = Field(default=[], description="The latest 20 whose space could not be read.")
