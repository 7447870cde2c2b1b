"""The three shapes of index that most features need.

A feature declares one with `sorted_index`, `grouped_index` or `keyed_index`, and reads it with `Space.index`.
"""

import math
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from datetime import datetime
from functools import partial
from typing import Any

from nucleate.graph.core.space import Index, NodeT

SortKey = Callable[[NodeT], datetime | float | None]
GroupAndTime = Callable[[NodeT], tuple[Hashable, float] | None]
Keys = Callable[[NodeT], Iterable[Hashable]]


def sorted_index(of: type[NodeT], key: SortKey[NodeT]) -> Callable[[], "SortedIndex[NodeT]"]:
    """Declare an index of nodes in the order of a time or a number. A key of None leaves the node out."""
    return partial(SortedIndex, of, key)


def grouped_index(of: type[NodeT], place: GroupAndTime[NodeT]) -> Callable[[], "GroupedIndex[NodeT]"]:
    """Declare an index of the latest nodes in each group. A place of None leaves the node out."""
    return partial(GroupedIndex, of, place)


def keyed_index(of: type[NodeT], keys: Keys[NodeT]) -> Callable[[], "KeyedIndex[NodeT]"]:
    """Declare an index of nodes by keys that they have, such as the ids of the events that they cite."""
    return partial(KeyedIndex, of, keys)


class SortedIds:
    """Ids in the order of a number. Ties are broken by id, so the order of insertion does not matter."""

    def __init__(self) -> None:
        self.pairs: list[tuple[float, str]] = []
        self._keys: dict[str, float] = {}

    def place(self, node_id: str, key: float | None) -> None:
        """Add, move or, with None, remove an id."""
        if (before := self._keys.get(node_id)) == key:
            return
        if before is not None:
            del self._keys[node_id], self.pairs[bisect_left(self.pairs, (before, node_id))]
        if key is not None:
            self._keys[node_id] = key
            insort(self.pairs, (key, node_id))

    def between(self, least: float, below: float) -> list[str]:
        first, stop = (bisect_left(self.pairs, (bound, "")) for bound in (least, below))
        return [node_id for _, node_id in self.pairs[first:stop]]

    def last(self, count: int) -> list[str]:
        return [node_id for _, node_id in self.pairs[-count:]]


class SortedIndex(Index[NodeT]):
    """Nodes come in ascending order. Bounds on times are in seconds since 1970."""

    def __init__(self, of: type[NodeT], key: SortKey[NodeT]) -> None:
        self.of, self._key = of, key
        self._order = SortedIds()
        self._nodes: dict[str, NodeT] = {}

    def put(self, node: NodeT) -> None:
        if (key := self._key(node)) is not None:
            self._nodes[node.id] = node
            self._order.place(node.id, key.timestamp() if isinstance(key, datetime) else key)
        elif node.id in self._nodes:
            self.drop(node)

    def drop(self, node: NodeT) -> None:
        if self._nodes.pop(node.id, None):
            self._order.place(node.id, None)

    def least_key(self) -> float | None:
        return self._order.pairs[0][0] if self._nodes else None

    def nodes(self) -> list[NodeT]:
        return [self._nodes[each] for _, each in self._order.pairs]

    def up_to(self, most: float) -> list[NodeT]:
        pairs = self._order.pairs
        if not pairs or pairs[0][0] > most:
            return []
        return [self._nodes[each] for _, each in pairs[: bisect_left(pairs, (most, "~"))]]

    def first_from(self, least: float, count: int) -> list[NodeT]:
        return [self._nodes[each] for each in self._order.between(least, math.inf)[:count]]

    def last(self, count: int) -> list[NodeT]:
        return [self._nodes[each] for each in self._order.last(count)]


class GroupedIndex(Index[NodeT]):
    def __init__(self, of: type[NodeT], place: GroupAndTime[NodeT]) -> None:
        self.of, self._place = of, place
        self._groups: dict[Hashable, SortedIds] = defaultdict(SortedIds)
        self._nodes: dict[str, NodeT] = {}
        self._group_of: dict[str, Hashable] = {}

    def put(self, node: NodeT) -> None:
        if node.id in self._nodes:
            self.drop(node)
        if place := self._place(node):
            group, seconds = place
            self._groups[group].place(node.id, seconds)
            self._nodes[node.id], self._group_of[node.id] = node, group

    def drop(self, node: NodeT) -> None:
        if self._nodes.pop(node.id, None):
            self._groups[self._group_of.pop(node.id)].place(node.id, None)

    def last(self, group: Hashable, count: int) -> list[NodeT]:
        """Return the latest nodes of a group, latest last."""
        return (
            [self._nodes[each] for each in self._groups[group].last(count)] if group in self._groups else []
        )


class KeyedIndex(Index[NodeT]):
    def __init__(self, of: type[NodeT], keys: Keys[NodeT]) -> None:
        self.of, self._keys_of = of, keys
        self.by_key: dict[Any, dict[str, NodeT]] = {}
        self._keys: dict[str, set[Hashable]] = {}

    def put(self, node: NodeT) -> None:
        if (keys := set(self._keys_of(node))) != self._keys.get(node.id):
            self.drop(node)
            self._keys[node.id] = keys
        for key in keys:
            self.by_key.setdefault(key, {})[node.id] = node

    def drop(self, node: NodeT) -> None:
        for key in self._keys.pop(node.id, ()):
            del self.by_key[key][node.id]
            if not self.by_key[key]:
                del self.by_key[key]

    def having(self, *keys: Hashable) -> list[NodeT]:
        """Return the nodes that have any of these keys, in order of id."""
        found = {node.id: node for key in keys for node in self.by_key.get(key, {}).values()}
        return [found[node_id] for node_id in sorted(found)]

    def only(self, key: Hashable) -> NodeT | None:
        """Return the node with a key that no two nodes share."""
        return next(iter(self.by_key.get(key, {}).values()), None)
