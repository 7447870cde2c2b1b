"""The intents that rest on an event."""

from nucleate.graph.nodes.intent import StoredIntent
from nucleate.graph.space import Index


class Citing(Index[StoredIntent]):
    """Only annotations and corrections ask for it, so other spaces never pay for it."""

    of = StoredIntent

    def __init__(self) -> None:
        self._by_event: dict[str, dict[str, StoredIntent]] = {}
        self._cited: dict[str, tuple[str, ...]] = {}

    def put(self, node: StoredIntent) -> None:
        self.drop(node)
        self._cited[node.id] = tuple(node.evidence)
        for event_id in node.evidence:
            self._by_event.setdefault(event_id, {})[node.id] = node

    def drop(self, node: StoredIntent) -> None:
        for event_id in self._cited.pop(node.id, ()):
            self._by_event[event_id].pop(node.id, None)

    def resting_on(self, event_id: str) -> list[StoredIntent]:
        return [node for _, node in sorted(self._by_event.get(event_id, {}).items())]
