"""The audit trail of a node: a record of each change that a rule made to it, with the reason."""

from datetime import datetime
from typing import Literal

from nucleate.graph.core.ids import ARCHIVE_PREFIX
from nucleate.graph.core.node import StoredNode
from nucleate.graph.core.step import Step
from nucleate.schemas.nodes.structure import Debt


class StoredRewrite(StoredNode):
    """One entry. Its id starts with its node's id, so a node's history is one range of ids in the store."""

    prefix = ARCHIVE_PREFIX
    type: Literal["rewrite"] = "rewrite"
    node: str
    debt: Debt
    action: str
    why: str
    at: datetime
    cause: str
    other: str | None = None


def record(step: Step, node_id: str, debt: Debt, action: str, why: str, other: str | None = None) -> None:
    """Add an entry to a node's history. A plain mention needs none, since the event's edge records it."""
    number = step.cache[record] = step.cache.get(record, 0) + 1
    step.archive(
        StoredRewrite(
            id=f"{ARCHIVE_PREFIX}{node_id}:{step.logged.position}:{number:04}",
            node=node_id,
            debt=debt,
            action=action,
            why=why,
            at=step.at,
            cause=step.logged.id,
            other=other,
        )
    )
