"""At which times of a day a rule fires."""

from functools import lru_cache
from itertools import compress

from nucleate.graph.recurrence.bounds import CACHED_RULES
from nucleate.graph.recurrence.clocks import DAY_SECONDS
from nucleate.graph.recurrence.rule import PERIOD_SECONDS, Rule


class Times:
    """Seconds since midnight. A tick is the start of a period, or of a day in a longer period."""

    def __init__(self, rule: Rule) -> None:
        period = PERIOD_SECONDS.get(rule.frequency)
        self._rule = rule
        self._tick = min(period or DAY_SECONDS, DAY_SECONDS)
        self._by_phase: dict[int, list[int]] = {}
        self._interval = rule.interval if self._tick < DAY_SECONDS else 1
        # A part as coarse as the tick says which ticks count. A finer one gives times inside each.
        self._counts, self._inside = b"\1", [0]
        for unit, size, values in ((1, 60, rule.seconds), (60, 60, rule.minutes), (3600, 24, rule.hours)):
            if unit >= self._tick:
                unused = bytes(len(self._counts))
                self._counts = b"".join(self._counts if value in values else unused for value in range(size))
            else:
                self._inside = [value * unit + finer for value in sorted(values) for finer in self._inside]
        if rule.positions and period == self._tick:
            self._inside = [self._inside[index] for index in chosen(rule.positions, len(self._inside))]

    def on(self, day: int) -> list[int]:
        if not self._inside:
            return []
        phase = (self._rule.first // self._tick - day * len(self._counts)) % self._interval
        if phase not in self._by_phase:
            ticks = compress(
                range(phase, len(self._counts), self._interval), self._counts[phase :: self._interval]
            )
            self._by_phase[phase] = [tick * self._tick + second for tick in ticks for second in self._inside]
        return self._by_phase[phase]


@lru_cache(CACHED_RULES)
def chosen(positions: frozenset[int], size: int) -> tuple[int, ...]:
    """The indexes that BYSETPOS picks from a period with `size` candidates."""
    return tuple(sorted({at - 1 if at > 0 else size + at for at in positions if abs(at) <= size}))
