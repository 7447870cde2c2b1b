"""The contracts: what goes in, what comes out, and the topics that carry it."""

from nucleate.schemas.decoding import InvalidEventError
from nucleate.schemas.events import (
    Action,
    Activity,
    Calendar,
    Chat,
    Configure,
    Erase,
    Event,
    Feedback,
    Forget,
    Rebuild,
    Tick,
)
from nucleate.schemas.nodes import Concept, Edge, EdgeType, EventNode, Intent, Node, Time
from nucleate.schemas.planning import AgendaItem, Configuration, RankedIntent, TopicCalibration
from nucleate.schemas.signals import Nudge, Receipt, Reject, Signal
from nucleate.schemas.snapshot import ContextItem, Snapshot, SpaceStats
from nucleate.schemas.topics import Topics

__all__ = [
    "Action",
    "Activity",
    "AgendaItem",
    "Calendar",
    "Chat",
    "Concept",
    "Configuration",
    "Configure",
    "ContextItem",
    "Edge",
    "EdgeType",
    "Erase",
    "Event",
    "EventNode",
    "Feedback",
    "Forget",
    "Intent",
    "InvalidEventError",
    "Node",
    "Nudge",
    "RankedIntent",
    "Rebuild",
    "Receipt",
    "Reject",
    "Signal",
    "Snapshot",
    "SpaceStats",
    "Tick",
    "Time",
    "TopicCalibration",
    "Topics",
]
