"""Ids in the order of a number that can change."""

from bisect import bisect_left, insort


class Ordered:
    """Ties fall to the id, so the order owes nothing to when each was placed."""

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

    def up_to(self, most: float) -> list[str]:
        if not self.pairs or self.pairs[0][0] > most:
            return []
        return [node_id for _, node_id in self.pairs[: bisect_left(self.pairs, (most, "~"))]]

    def last(self, count: int) -> list[str]:
        return [node_id for _, node_id in self.pairs[-count:]]
