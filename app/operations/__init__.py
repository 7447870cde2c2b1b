"""The operations of `Memory`, a file for each concern.

The clients import this package, so it never imports the engine. It reaches that through a `Backend`.
"""

from nucleate.operations.dashboard import DashboardOperations
from nucleate.operations.decisions import DecisionOperations
from nucleate.operations.graph import GraphOperations
from nucleate.operations.intents import IntentOperations
from nucleate.operations.knowledge import KnowledgeOperations
from nucleate.operations.language_model import ModelOperations
from nucleate.operations.operation import Operation
from nucleate.operations.recall import RecallOperations
from nucleate.operations.spaces import SpaceOperations


class Operations(
    IntentOperations,
    RecallOperations,
    GraphOperations,
    ModelOperations,
    KnowledgeOperations,
    DecisionOperations,
    SpaceOperations,
    DashboardOperations,
):
    """The methods that `Memory`, `Client` and `AsyncClient` have in common."""


OPERATIONS: list[Operation] = [
    getattr(Operations, name).operation for name in dir(Operations) if not name.startswith("_")
]
