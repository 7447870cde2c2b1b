"""What folding did to a space."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from functools import wraps
from typing import Any, NamedTuple, TypeVar

from nucleate.graph.core.clock import believed_time, simulated_until, zone_or_offset
from nucleate.graph.core.ids import event_node_id, hash_of, is_event
from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.core.node import EdgeKey, StoredNode
from nucleate.graph.core.space import NodeT, Space
from nucleate.language.embedding.encoder import Encoder
from nucleate.schemas import EdgeType, Node, Tick, limits
from nucleate.schemas.nodes.base import EDGE_WEIGHTS

T = TypeVar("T")


@dataclass(slots=True)
class Changes:
    """The last word on each node and edge, with the position that said it. None means removed."""

    nodes: dict[str, tuple[StoredNode | None, int]] = field(default_factory=dict)
    edges: dict[EdgeKey, tuple[float | None, int]] = field(default_factory=dict)

    def add(self, later: "Changes") -> None:
        self.nodes.update(later.nodes)
        self.edges.update(later.edges)


class Announcement(NamedTuple):
    """A signal before the processor numbers it."""

    id: str
    type: str
    node: Node | None
    why: str
    details: dict[str, object]


class Step:
    """One event on its way through the rules."""

    def __init__(self, space: Space, logged: LoggedEvent, encoder: Encoder) -> None:
        self.space = space
        self.logged = logged
        self.event = logged.event
        self.encoder = encoder
        self._simulated = simulated_until(logged, space.meta.last_folded_tick)
        self.at = self.time_of(logged)
        """When the event happened. Words are read as of then."""

        self.timestamp = self.at.timestamp()
        reached = self.at
        if not isinstance(self.event, Tick):
            reached = min(self.at, self._simulated or logged.received)
        clock = space.meta.clock or reached
        self.now = max(reached, clock) if self.event.moves_clock else clock
        """The space's time. A late event does not turn it back, and only a tick takes it into the future."""

        self.present = reached
        """The time for intents. An event that arrives today leaves them at today, whatever was simulated."""
        if not isinstance(self.event, Tick):
            self.present = min(self.now, max(reached, logged.received))

        self.is_echo = False
        """The assistant is repeating one of our own reminders, which must not feed on itself."""

        self.changes = Changes()
        self.cache: dict[object, Any] = logged.readings
        logged.readings = {}
        self._announced: dict[tuple[str, str], tuple[StoredNode | None, str, dict[str, object]]] = {}

    def time_of(self, logged: LoggedEvent) -> datetime:
        """When this event, or a recent one, is believed to have happened."""
        return believed_time(logged, self.space.meta.last_folded_tick, self._simulated)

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
        """Name a node that this event founds. The name owes nothing to text, which may be forgotten."""
        made = self.cache[kind] = self.cache.get(kind, 0) + 1
        return kind.prefix + hash_of(kind.prefix, self.logged.id, made)

    def save(self, node: StoredNode) -> None:
        """Record a node as new or changed. Call it after the change, for the indexes' sake."""
        self.space.put(node)
        self.changes.nodes[node.id] = (node, self.logged.position)

    def archive(self, node: StoredNode) -> None:
        """Write a node that no rule will read."""
        self.changes.nodes[node.id] = (node, self.logged.position)

    def remove(self, node: StoredNode) -> None:
        """Remove a node with all its edges."""
        self.space.drop(node)
        self.changes.nodes[node.id] = (None, self.logged.position)

    def saved(self, kind: type[NodeT]) -> list[NodeT]:
        """The nodes of one type that earlier rules have saved for this event."""
        return [node for node, _ in self.changes.nodes.values() if type(node) is kind]

    def link(self, source: str, kind: EdgeType, target: str, strength: float = 1.0) -> None:
        self.set_edge(EdgeKey(source, kind.value, target), round(EDGE_WEIGHTS[kind] * strength, 4))

    def unlink(self, source: str, kind: EdgeType, target: str) -> None:
        self.set_edge(EdgeKey(source, kind.value, target), None)

    def set_edge(self, key: EdgeKey, weight: float | None) -> None:
        if is_event(key.target):
            raise ValueError("Edges lead from events, never to them: a refold would not remove this one.")
        if not is_event(key.source):
            self.space.set_edge(key, weight)
        self.changes.edges[key] = (weight, self.logged.position)

    def cite(self, node_id: str, evidence: list[str], event_id: str | None = None) -> None:
        """Link an event, by default this one, to a node, and add it to that one's latest evidence."""
        source = event_node_id(event_id) if event_id else self.logged.node_id
        if (event_id := event_id or self.logged.id) not in evidence:
            self.link(source, EdgeType.REINFORCES if evidence else EdgeType.GROUNDS, node_id)
            evidence.append(event_id)
            del evidence[: -limits.EVIDENCE_IDS]

    def announce(self, signal_type: str, node: StoredNode | None, why: str, **details: object) -> None:
        """Send a signal, with further fields of `Signal` as `details`. It shows the node as it ends up."""
        self._announced[signal_type, node.id if node else ""] = (node, why, details)

    def signal_id(self, signal_type: str, node_id: str) -> str:
        place = self.logged.home or (self.event.space, self.logged.position)
        return hash_of(*place, self.logged.id, signal_type, node_id)

    def announced(self, signal_type: str, node: StoredNode) -> bool:
        return (signal_type, node.id) in self._announced

    def announcements(self) -> list[Announcement]:
        return [
            Announcement(self.signal_id(*key), key[0], node.view(self.now) if node else None, why, details)
            for key, (node, why, details) in self._announced.items()
        ]


def cached_per_step(work: Callable[[Step], T]) -> Callable[[Step], T]:
    """Share a result among the rules that ask for it."""

    @wraps(work)
    def shared(step: Step) -> T:
        known: dict[object, T] = step.cache
        if work not in known:
            known[work] = work(step)
        return known[work]

    return shared
