"""Which document comes before and after which."""

from collections.abc import Sequence

import numpy as np

from nucleate.graph.search import tuning
from nucleate.graph.search.columns import ENTRY_BYTES, NOBODY, TILE_ROWS, Rows, Values, with_room
from nucleate.graph.search.records import Document

LENT = np.array([1, *tuning.FROM_EARLIER, *tuning.FROM_LATER], np.float32)[:, None]
"""For each line of a passage, how much it lends to the first."""

PREVIOUS, NEXT = 1, 1 + len(tuning.FROM_EARLIER)
"""The lines of a passage with the turn just before, and the one just after."""


class Threads:
    """Links documents of one thread and kind, unless a long silence lies between them."""

    def __init__(self) -> None:
        self._passages = np.zeros((TILE_ROWS, len(LENT)), np.intp, order="F")
        """A row for each document's passage, laid out so that each line of all passages is in one piece."""

        self._rows = 1
        self._latest: dict[tuple[str | None, str], tuple[int, float]] = {}

    def add(self, documents: Sequence[Document], times: Sequence[float]) -> None:
        first, previous = self._rows, []
        for row, (document, seconds) in enumerate(zip(documents, times, strict=True), first):
            thread = document.thread, document.kind
            latest, then = self._latest.get(thread, (NOBODY, seconds))
            previous.append(NOBODY if abs(seconds - then) > tuning.NEIGHBOUR_SILENCE else latest)
            self._latest[thread] = row, seconds
        rows = np.arange(first, first + len(previous))
        self._rows += len(rows)
        self._passages = passages = with_room(self._passages, self._rows)
        passages[rows, 0], passages[rows, PREVIOUS] = rows, previous
        earlier = rows
        for turns in range(max(len(tuning.FROM_EARLIER), len(tuning.FROM_LATER))):
            earlier = passages[earlier, PREVIOUS]
            if turns < len(tuning.FROM_EARLIER):
                passages[rows, PREVIOUS + turns] = earlier
            if turns < len(tuning.FROM_LATER):
                passages[earlier, NEXT + turns] = rows
        passages[NOBODY] = NOBODY

    def passages(self, rows: Rows) -> Rows:
        """The rows, then those 1, 2… turns earlier, then those 1, 2… turns later: a line for each."""
        return self._passages.T.take(rows, axis=1)

    def spread(self, values: Values) -> Values:
        """For every document, the highest value in its passage, faded by distance."""
        around = values.take(self._passages.T)
        around *= LENT
        highest: Values = np.maximum.reduce(around)[: len(values)]
        return highest

    @property
    def nbytes(self) -> int:
        return self._passages.nbytes + ENTRY_BYTES * len(self._latest)
