"""What crosses the store's interface."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.core.node import EdgeKey


class EventRow(NamedTuple):
    position: int
    id: str
    event_id: str
    digest: str
    received: str
    origin: str
    body: str
    at: str
    text: str
    anchors: str | None = None
    imported: str | None = None
    home: str | None = None
    reading: str | None = None
    recorded: str | None = None

    @property
    def forgotten(self) -> bool:
        """Whether it is a tombstone."""
        return not self.digest


class NodeRow(NamedTuple):
    id: str
    type: str
    position: int
    fields: dict[str, Any]
    """JSON values."""


class EdgeRow(NamedTuple):
    source: str
    type: str
    target: str
    weight: float
    position: int


class SignalRow(NamedTuple):
    space: str
    seq: int
    type: str
    body: str


class RejectRow(NamedTuple):
    id: str
    space: str | None
    body: str
    partition: str | None
    """The partition whose worker is to relay it. None once it has been relayed."""


class SpaceRows(NamedTuple):
    """What the fold needs of a space."""

    meta: SpaceMeta
    nodes: list[NodeRow]
    edges: list[EdgeRow]
    recent: list[EventRow]


class StoredDigest(NamedTuple):
    """What is stored of an event to tell a repeat from a conflict."""

    digest: str
    origin: str


class Cursor(NamedTuple):
    """How far one partition of one topic has been folded."""

    name: str
    offset: int
    """The offset of the next record to read, or -1 before the first."""

    version: int


class PendingOutbox(NamedTuple):
    """A space whose signals past `relayed`, or whose latest snapshot, may not have been published."""

    space: str
    relayed: int


class PublishedOutbox(NamedTuple):
    space: str
    relayed: int
    version: int | None
    """The version whose snapshot is published too. If the space still has it, it is no longer pending."""


@dataclass(slots=True)
class SpaceWrite:
    """One space's part of a commit. `meta.version` is the version that its writer last saw."""

    meta: SpaceMeta
    partition: str | None = None
    """Marks the space as pending for this partition's worker, until `mark_published`."""

    events: list[EventRow] = field(default_factory=list)
    nodes: list[NodeRow] = field(default_factory=list)
    edges: list[EdgeRow] = field(default_factory=list)
    removed_nodes: list[str] = field(default_factory=list)
    removed_edges: list[EdgeKey] = field(default_factory=list)
    signals: list[SignalRow] = field(default_factory=list)
    rewritten_events: list[EventRow] = field(default_factory=list)
    """Each replaces the event at its position."""

    rewritten_signals: list[SignalRow] = field(default_factory=list)
    """Each replaces the signal with its `seq`, and keeps that one's age."""

    removed_events: list[int] = field(default_factory=list)
    """By position. The nodes that they lead to must be gone."""

    removed_signals: list[int] = field(default_factory=list)
    purges: bool = False
    """Whether what this replaces or removes must be scrubbed from the store's files."""


@dataclass(slots=True)
class Commit:
    """All that one batch did. Cursors carry their new offset, and the version last seen."""

    now: float
    """Seconds since 1970. Signals and rejects are kept for a time counted from here."""

    spaces: list[SpaceWrite] = field(default_factory=list)
    rejects: list[RejectRow] = field(default_factory=list)
    cursors: list[Cursor] = field(default_factory=list)
    removed_rejects: list[str] = field(default_factory=list)
