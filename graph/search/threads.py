"""Which document comes before and after which."""

import numpy as np

from nucleate.graph.search import tuning
from nucleate.graph.search.columns import ENTRY_BYTES, NOBODY, Column, Rows, Values
from nucleate.graph.search.records import Document


class Threads:
    """Links documents of one thread and kind, unless a long silence lies between them."""

    def __init__(self) -> None:
        self._earlier = Column(np.intp)
        self._later = Column(np.intp)
        self._latest: dict[tuple[str | None, str], tuple[int, float]] = {}

    def add(self, row: int, document: Document, seconds: float) -> None:
        thread = document.thread, document.kind
        previous, then = self._latest.get(thread, (NOBODY, seconds))
        if abs(seconds - then) > tuning.NEIGHBOUR_SILENCE:
            previous = NOBODY
        self._earlier.append(previous)
        self._later.append(NOBODY)
        if previous != NOBODY:
            self._later.values[previous] = row
        self._latest[thread] = row, seconds

    def passages(self, rows: Rows) -> Rows:
        """The rows, then those 1, 2… turns earlier, then those 1, 2… turns later: a line for each."""
        lines = [rows]
        for links, reach in (self._earlier, tuning.FROM_EARLIER), (self._later, tuning.FROM_LATER):
            line = rows
            for _ in reach:
                line = links.values[line]
                lines.append(line)
        return np.array(lines)

    def spread(self, values: Values) -> Values:
        """For every document, the highest value in its passage, faded by distance."""
        highest = values
        for links, reach in (self._earlier, tuning.FROM_EARLIER), (self._later, tuning.FROM_LATER):
            moved = values
            for part in reach:
                moved = moved.take(links.values)
                highest = np.maximum(highest, part * moved)
        return highest

    @property
    def nbytes(self) -> int:
        return self._earlier.nbytes + self._later.nbytes + ENTRY_BYTES * len(self._latest)
