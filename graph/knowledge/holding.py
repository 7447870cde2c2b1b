"""Finding what holds, and what has been contradicted or corrected."""

from collections import defaultdict
from typing import TypeVar

from nucleate.graph.nodes.held import Held
from nucleate.graph.nodes.state import StoredCorrection
from nucleate.graph.ordered import Ordered
from nucleate.graph.space import Index, Space

HeldT = TypeVar("HeldT", bound=Held)


class Holdings(Index[Held]):
    of = Held

    def __init__(self) -> None:
        self.holding: dict[type[Held], Ordered] = defaultdict(Ordered)
        self.by_event: dict[str, dict[str, Held]] = {}
        self.corrections: dict[str, dict[str, StoredCorrection]] = {}
        """By the events that they replace."""

        self._cited: dict[str, tuple[str, ...]] = {}

    def put(self, node: Held) -> None:
        self.drop(node)
        self.holding[type(node)].put(node.id, node.last_at.timestamp() if node.holds else None)
        self._cited[node.id] = tuple(node.evidence)
        for event_id in node.evidence:
            self.by_event.setdefault(event_id, {})[node.id] = node
        if isinstance(node, StoredCorrection):
            for event_id in node.replaces:
                self.corrections.setdefault(event_id, {})[node.id] = node

    def drop(self, node: Held) -> None:
        self.holding[type(node)].put(node.id, None)
        for event_id in self._cited.pop(node.id, ()):
            self.by_event[event_id].pop(node.id, None)

    def resting_on(self, event_id: str) -> list[Held]:
        return [node for _, node in sorted(self.by_event.get(event_id, {}).items())]

    def correction_of(self, event_id: str) -> StoredCorrection | None:
        """The last word on an event that was wrong, since a correction can be corrected too."""
        found, seen = None, set()
        while event_id not in seen and (own := self.corrections.get(event_id)):
            seen.add(event_id)
            found = max(own.values(), key=lambda each: (each.first_at, each.id))
            event_id = "".join(found.evidence[:1])
        return found


def holding(space: Space, kind: type[HeldT], most: int) -> list[HeldT]:
    """The latest few of a kind that hold, latest first."""
    ids = space.index(Holdings).holding[kind].last(most)
    return [node for node_id in reversed(ids) if (node := space.get(kind, node_id))]
