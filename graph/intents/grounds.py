"""The intents that rest on an event."""

from nucleate.graph.indexes import Citing
from nucleate.graph.nodes.intent import StoredIntent


class Grounds(Citing[StoredIntent]):
    """Only annotations and corrections ask for it, so other spaces never pay for it."""

    of = StoredIntent

    def evidence(self, node: StoredIntent) -> list[str]:
        return node.evidence
