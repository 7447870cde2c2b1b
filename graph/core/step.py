"""A step folds one event. Rules read the event from it, and make every change to the space through it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from functools import wraps
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from nucleate.graph.core.clock import simulated_until, trusted_time, zone_or_offset
from nucleate.graph.core.ids import event_node_id, hash_of, is_event, ordinal_id
from nucleate.graph.core.log import EventT, LoggedEvent
from nucleate.graph.core.node import EdgeKey, StoredNode
from nucleate.graph.core.space import NodeT, Space
from nucleate.language.embedding.encoder import Encoder
from nucleate.schemas import EdgeType, Node, Tick, limits
from nucleate.schemas.nodes.base import EDGE_WEIGHTS

T = TypeVar("T")


@dataclass(slots=True)
class Changes:
    """The latest value of each changed node and edge, and the log position that set it. None is a removal."""

    nodes: dict[str, tuple[StoredNode | None, int]] = field(default_factory=dict)
    edges: dict[EdgeKey, tuple[float | None, int]] = field(default_factory=dict)

    def add(self, later: "Changes") -> None:
        self.nodes.update(later.nodes)
        self.edges.update(later.edges)


class HasEvidence(Protocol):
    id: str
    evidence: list[str]


class Announcement(NamedTuple):
    """A signal that the processor has not yet given a sequence number."""

    id: str
    type: str
    node: Node | None
    why: str
    details: dict[str, object]


class Step(Generic[EventT]):
    """The event that is being folded, its space, and the changes and signals that the rules have made.

    A rule that reads the fields of its event names the type, as in `Step[Calendar]`.
    """

    def __init__(self, space: Space, logged: LoggedEvent[EventT], encoder: Encoder) -> None:
        self.space = space
        self.logged = logged
        self.event = logged.event
        self.encoder = encoder
        self._simulated = simulated_until(logged, space.meta.last_folded_tick)
        self.at = self.time_of(logged)
        """When the event happened. Words such as "tomorrow" are relative to this."""

        self.timestamp = self.at.timestamp()
        """`at`, in seconds since 1970."""

        reached = self.at
        if not isinstance(self.event, Tick):
            reached = min(self.at, self._simulated or logged.received)
        clock = space.meta.clock or reached
        self.now = max(reached, clock) if self.event.moves_clock else clock
        """The space's time. A late event does not turn it back, and only a tick takes it into the future."""

        self.present = reached
        """The time for intents. Unlike `now`, it returns to the real day after simulated ticks."""

        if not isinstance(self.event, Tick):
            self.present = min(self.now, max(reached, logged.received))

        self.is_echo = False
        """The assistant is repeating one of the space's nudges, which must not count as a new mention."""

        self.changes = Changes()
        self.cache: dict[object, Any] = logged.precomputed
        """Values that the rules share until the step ends. It starts with what was read ahead."""

        logged.precomputed = {}
        self._announced: dict[tuple[str, str], tuple[StoredNode | None, str, dict[str, object]]] = {}

    def time_of(self, logged: LoggedEvent) -> datetime:
        """Return the trusted time of this event, or of a recent one."""
        return trusted_time(logged, self.space.meta.last_folded_tick, self._simulated)

    @property
    def zone(self) -> tzinfo:
        """The event's zone, else the space's, else the offset that `at` was written with."""
        return zone_or_offset(self.zone_name, self.at)

    @property
    def zone_name(self) -> str | None:
        return self.event.timezone or self.space.meta.timezone

    @property
    def local(self) -> datetime:
        return self.at.astimezone(self.zone)

    def new_id(self, kind: type[StoredNode]) -> str:
        """Make the id of a new node. It does not depend on the event's text, which may be forgotten later."""
        count = self.cache[kind] = self.cache.get(kind, 0) + 1
        return ordinal_id(kind.prefix, self.logged.id, count)

    def create(self, kind: type[NodeT], **fields: object) -> NodeT:
        """Return a new node with no evidence and, by default, this event's time. The caller saves it."""
        defaults = {"id": self.new_id(kind), "first_at": self.at, "last_at": self.at, "evidence": []}
        return kind.model_validate(defaults | fields)

    def save(self, node: StoredNode) -> None:
        """Record a node as new or changed. Call this after the change, as the indexes read the node now."""
        self.space.put(node)
        self.changes.nodes[node.id] = (node, self.logged.position)

    def archive(self, node: StoredNode) -> None:
        """Write a node to the store without keeping it in the space. No rule can read it."""
        self.changes.nodes[node.id] = (node, self.logged.position)

    def remove(self, node: StoredNode) -> None:
        """Remove a node with all its edges."""
        self.space.drop(node)
        self.changes.nodes[node.id] = (None, self.logged.position)

    def saved(self, kind: type[NodeT]) -> list[NodeT]:
        """Return the nodes of one type that earlier rules have saved for this event."""
        return [node for node, _ in self.changes.nodes.values() if type(node) is kind]

    def link(self, source: str, kind: EdgeType, target: str, strength: float = 1.0) -> None:
        self.set_edge(EdgeKey(source, kind.value, target), round(EDGE_WEIGHTS[kind] * strength, 4))

    def set_edge(self, key: EdgeKey, weight: float | None) -> None:
        if is_event(key.target):
            raise ValueError("Edges lead from events, never to them: a refold would not remove this one.")
        if not is_event(key.source):
            self.space.set_edge(key, weight)
        self.changes.edges[key] = (weight, self.logged.position)

    def cite(self, node: HasEvidence, event_id: str | None = None) -> None:
        """Link an event, by default this one, to a node, and append the event's id to the node's evidence."""
        source = event_node_id(event_id) if event_id else self.logged.node_id
        if (event_id := event_id or self.logged.id) not in node.evidence:
            self.link(source, EdgeType.REINFORCES if node.evidence else EdgeType.GROUNDS, node.id)
            node.evidence.append(event_id)
            del node.evidence[: -limits.EVIDENCE_IDS]

    def uncite(self, node_id: str, event_id: str) -> None:
        """Remove the edge that `cite` made from an event to a node."""
        for kind in (EdgeType.GROUNDS, EdgeType.REINFORCES):
            self.set_edge(EdgeKey(event_node_id(event_id), kind.value, node_id), None)

    def announce(self, signal_type: str, node: StoredNode | None, why: str, **details: object) -> None:
        """Send a signal, with further fields of `Signal` as `details`.

        The signal shows the node as it is at the end of the step.
        """
        self._announced[signal_type, node.id if node else ""] = (node, why, details)

    def signal_id(self, signal_type: str, node_id: str) -> str:
        place = self.logged.home or (self.event.space, self.logged.position)
        return hash_of(*place, self.logged.id, signal_type, node_id)

    def announced(self, signal_type: str, node: StoredNode) -> bool:
        """Say whether an earlier rule has sent this signal for this event."""
        return (signal_type, node.id) in self._announced

    def announcements(self) -> list[Announcement]:
        return [
            Announcement(self.signal_id(*key), key[0], node.view(self.now) if node else None, why, details)
            for key, (node, why, details) in self._announced.items()
        ]


def cached_per_step(compute: Callable[[Step[EventT]], T]) -> Callable[[Step[EventT]], T]:
    """Run a function once in a step, and give the same result to every rule that calls it."""

    @wraps(compute)
    def cached(step: Step[EventT]) -> T:
        cache: dict[object, T] = step.cache
        if compute not in cache:
            cache[compute] = compute(step)
        return cache[compute]

    return cached
