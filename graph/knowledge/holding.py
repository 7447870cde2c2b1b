"""Finding what holds, and what has been contradicted or corrected."""

from collections import defaultdict
from typing import TypeVar

from nucleate.graph.indexes import Citing
from nucleate.graph.nodes.held import Held
from nucleate.graph.nodes.state import StoredCorrection
from nucleate.graph.ordered import Ordered
from nucleate.graph.space import Space

HeldT = TypeVar("HeldT", bound=Held)


class Holdings(Citing[Held]):
    of = Held

    def __init__(self) -> None:
        super().__init__()
        self.holding: dict[type[Held], Ordered] = defaultdict(Ordered)
        self.corrections: dict[str, dict[str, StoredCorrection]] = {}
        """By the events that they replace."""

    def evidence(self, node: Held) -> list[str]:
        return node.evidence

    def put(self, node: Held) -> None:
        super().put(node)
        self.holding[type(node)].place(node.id, node.last_at.timestamp() if node.holds else None)
        if isinstance(node, StoredCorrection):
            for event_id in node.replaces:
                self.corrections.setdefault(event_id, {})[node.id] = node

    def drop(self, node: Held) -> None:
        super().drop(node)
        self.holding[type(node)].place(node.id, None)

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
