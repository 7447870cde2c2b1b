"""A rule's starts on the wall clock, in seconds, before any zone applies."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from nucleate.graph.recurrence.bounds import CACHED_RULES, COUNTED_DAYS, FRUITLESS_PERIODS
from nucleate.graph.recurrence.clocks import DAY_SECONDS
from nucleate.graph.recurrence.days import LAST_DAY
from nucleate.graph.recurrence.periods import firings
from nucleate.graph.recurrence.rule import PERIOD_SECONDS, Rule

LAST_SECOND = (LAST_DAY + 1) * DAY_SECONDS - 1


def walls(rule: Rule, since: int) -> Iterator[int]:
    """Honours COUNT. UNTIL may be an instant, and is left to the caller."""
    since = max(since, rule.first)
    return _even(rule, since) if rule.is_even else _uneven(rule, since)


def last_wall(rule: Rule) -> int:
    """The latest start that COUNT allows."""
    if not rule.total:
        return LAST_SECOND
    if rule.is_even:
        return min(
            rule.first + (rule.total - 1) * PERIOD_SECONDS[rule.frequency] * rule.interval, LAST_SECOND
        )
    return _last(rule)


def _even(rule: Rule, since: int) -> Iterator[int]:
    step = PERIOD_SECONDS[rule.frequency] * rule.interval
    return iter(range(since + (rule.first - since) % step, last_wall(rule) + 1, step))


def _uneven(rule: Rule, since: int) -> Iterator[int]:
    fruitless = 0
    for day, times in firings(rule, since // DAY_SECONDS):
        fruitless = 0 if times else fruitless + 1
        if fruitless >= FRUITLESS_PERIODS:
            return
        midnight = day * DAY_SECONDS
        for index in range(bisect_left(times, since - midnight), len(times)):
            if (wall := midnight + times[index]) > _last(rule):
                return
            yield wall


@lru_cache(CACHED_RULES)
def _last(rule: Rule) -> int:
    if not (left := rule.total):
        return LAST_SECOND
    for day, times in islice(firings(rule, rule.first // DAY_SECONDS), COUNTED_DAYS):
        early = bisect_left(times, rule.first - day * DAY_SECONDS)
        if early + left <= len(times):
            return min(day * DAY_SECONDS + times[early + left - 1], LAST_SECOND)
        left -= len(times) - early
    return LAST_SECOND
