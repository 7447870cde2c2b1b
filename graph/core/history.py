"""The record that each rewrite leaves of what it changed, and why."""

from datetime import datetime
from typing import Literal

from nucleate.graph.core.ids import ARCHIVE_PREFIX
from nucleate.graph.core.node import StoredNode
from nucleate.graph.core.step import Step
from nucleate.schemas.nodes.structure import Debt


class StoredRewrite(StoredNode):
    """Its id starts with that of its node, so a node's history is one range of the archive."""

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
    """Reinforcing needs no record: the edge from the event is one."""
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
