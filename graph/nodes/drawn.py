"""What the nodes that are drawn from many events have in common."""

from datetime import datetime
from typing import TypeVar

from nucleate.graph.nodes.base import StoredNode
from nucleate.graph.quotes import Quotes
from nucleate.graph.space import Space


class Drawn(StoredNode):
    title: str = ""
    named: bool = False
    """The title was given, so the fold leaves it."""

    read_from: tuple[str, ...] = ()
    """The events that a language model described it from. The fold leaves its title too."""

    first_at: datetime
    last_at: datetime
    evidence: list[str]
    quotes: Quotes = ()

    def span(self, *moments: datetime) -> None:
        for moment in moments:
            if moment > self.last_at:
                self.last_at = moment
            elif moment < self.first_at:
                self.first_at = moment


class Mergeable(Drawn):
    size: int = 0
    merged_into: str | None = None
    apart: tuple[str, ...] = ()
    """The nodes that the owner has said it is not."""

    unlinked: tuple[str, ...] = ()
    proposal: str | None = None


MergeableT = TypeVar("MergeableT", bound=Mergeable)


def heir_of(space: Space, node_id: str | None) -> StoredNode | None:
    """The node that an id means now: itself, or the one that it was merged into."""
    node = space.nodes.get(node_id or "")
    while isinstance(node, Mergeable) and node.merged_into:
        node = space.nodes[node.merged_into]
    return node


def live_heir(space: Space, kind: type[MergeableT], node_id: str | None) -> MergeableT | None:
    node = heir_of(space, node_id)
    return node if isinstance(node, kind) else None
