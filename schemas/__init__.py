"""The contracts: what goes in, what comes out, and the topics that carry it."""

from nucleate.schemas.decoding import InvalidEventError
from nucleate.schemas.events import Activity, Calendar, Chat, Event, Rebuild, Tick
from nucleate.schemas.nodes import Concept, Edge, EdgeType, EventNode, Intent, Node, Time
from nucleate.schemas.signals import Receipt, Reject, Signal
from nucleate.schemas.snapshot import ContextItem, Snapshot, SpaceStats
from nucleate.schemas.topics import Topics

__all__ = [
    "Activity",
    "Calendar",
    "Chat",
    "Concept",
    "ContextItem",
    "Edge",
    "EdgeType",
    "Event",
    "EventNode",
    "Intent",
    "InvalidEventError",
    "Node",
    "Rebuild",
    "Receipt",
    "Reject",
    "Signal",
    "Snapshot",
    "SpaceStats",
    "Tick",
    "Time",
    "Topics",
]
