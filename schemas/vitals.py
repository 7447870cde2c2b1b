"""How a space, and the installation around it, are running."""

from typing import Literal

from pydantic import Field

from nucleate.schemas.contract import Contract
from nucleate.schemas.signals import Reject, Signal
from nucleate.schemas.snapshot import SpaceStats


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
