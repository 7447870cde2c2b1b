"""Read English words that say when a task is due and nothing else, so that every one of them must count.

The grammar's phrases are merged into times. The times of a list complete each other, and a time beside
a recurrence bounds it.
"""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from nucleate.language.lexicon import entries
from nucleate.language.times.clock import add_seconds, seconds_from
from nucleate.language.times.days import find_days
from nucleate.language.times.find import DATE_SLOTS, RANGE_WORDS, find_times
from nucleate.language.times.gregorian import UNITS
from nucleate.language.times.model import Reference, Role, Slots, TimeFields, TimeMention, slot_set
from nucleate.language.times.parser import Phrase, PhraseParser, is_complete, merge_slots
from nucleate.language.times.resolve import ResolvedTime, resolve
from nucleate.language.times.tokens import TaggedTokens, tag_tokens
from nucleate.language.times.words import ROLES

_FILLERS = entries("at on in of for the around about sharp exactly sometime 's ( )")
_LIST_WORDS = entries("and or then /")
_KNOWN_WORDS = _FILLERS | _LIST_WORDS | ROLES.keys() | {","}
_CLOCK_SLOTS = slot_set(
    "hour minute second minutes_to meridiem exact end_hour end_minute end_meridiem "
    "zone zone_sign zone_hours zone_minutes"
)
_TIME_OF_DAY_SLOTS = _CLOCK_SLOTS | {"part"}
_LATE_PARTS = {"evening", "night"}
_WAKING_HOURS = range(4, 12)
"""The hours that a word such as "alarm" puts in the morning."""
_WRITTEN_MORNING_HOURS = range(6, 12)
"""The hours that are in the morning when they are written as on the 24-hour clock."""
_FURTHEST_UNNAMED_MONTH = timedelta(days=62)


class HourHints(NamedTuple):
    """What is known, beside the words, of the half of the day that a bare hour is in."""

    meridiem: str | None
    uses_24_hours: bool


class DueTime(NamedTuple):
    time: ResolvedTime
    dated: bool = True
    role: Role = "at"
    zoned: bool = False

    def as_mention(self, text: str, span: tuple[int, int]) -> TimeMention:
        start, end, grain, rule = self.time
        return TimeMention(text, span, start, end, grain, self.dated, self.role, rule, self.zoned)


def read_schedule(english: str, now: datetime, hints: HourHints, *, day_first: bool) -> list[DueTime]:
    """Empty if a word is not understood, or if the words contradict each other or the calendar."""
    tokens = tag_tokens(english, [(0, len(english))])
    try:
        phrases = _with_lone_parts(tokens, list(PhraseParser(tokens, now.date(), day_first=day_first)))
        is_range = len(phrases) == 2 and tokens.words[phrases[0].stop] in RANGE_WORDS
        if is_range and (whole := _range(tokens, phrases, now, day_first)):
            return [whole]
        parts = _linked(tokens, phrases)
        bounds = [slots for _, slots in parts if _is_bound(slots, parts)]
        times = _merged([(link, slots) for link, slots in parts if slots not in bounds])
        # The grammar gives the clock time of "every day this week at 8" to the week.
        clock = {slot: each[slot] for each in bounds for slot in each.keys() & _TIME_OF_DAY_SLOTS}
        if clock and not any("hour" in each or _repeats_within_a_day(each) for each in times):
            times, bounds = [clock | each for each in times], [_day_slots(each, "role") for each in bounds]
        return list(dict.fromkeys(_bounded(each, bounds, now, hints) for each in _completed(times)))
    except (ValueError, OverflowError):
        return []


def _with_lone_parts(tokens: TaggedTokens, phrases: list[Phrase]) -> list[Phrase]:
    """Add the parts of the day, such as a bare "morning", which in running text would be no time."""
    taken = {at for phrase in phrases for at in range(phrase.first, phrase.stop)}
    for at, tags in enumerate(tokens.tags):
        if at not in taken and (part := tags.get("PART") or tags.get("PARTS") or tags.get("MEAL")):
            phrases.append(Phrase(at, at + 1, {"part": part}))
    return sorted(phrases, key=lambda phrase: phrase.first)


def _range(tokens: TaggedTokens, phrases: list[Phrase], now: datetime, day_first: bool) -> DueTime | None:
    first, stop = phrases[0].first, phrases[1].stop
    if "hour" in phrases[1].slots and "hour" not in phrases[0].slots:
        return None
    outside = {*tokens.words[:first], *tokens.words[stop:-1]}
    found = find_times(tokens.text, now, day_first=day_first)
    if not outside <= _FILLERS | {"from"} or [each.span for each in found] != [tokens.span(first, stop)]:
        return None
    (whole,) = found
    return DueTime(ResolvedTime(whole.start, whole.end, whole.grain), whole.dated, whole.role, whole.zoned)


def _linked(tokens: TaggedTokens, phrases: list[Phrase]) -> list[tuple[set[str], Slots]]:
    """Each phrase's slots, with the words between it and the phrase before."""
    linked, done = [], 0
    for first, stop, slots in phrases:
        link = set(tokens.words[done:first])
        if "end_hour" in slots or "end_day" in slots:
            link.discard("between")
        roles = {ROLES[word] for word in link & ROLES.keys()}
        if not link <= _KNOWN_WORDS or len(roles) > 1 or "relative" in slots:
            raise ValueError("a word is unknown, or counts from an unknown time")
        linked.append((link, {"role": roles.pop()} | slots if roles else slots))
        done = stop
    if not set(tokens.words[done:-1]) <= _KNOWN_WORDS - ROLES.keys():
        raise ValueError("a word is unknown")
    return linked


def _is_bound(slots: Slots, parts: list[tuple[set[str], Slots]]) -> bool:
    """Whether a phrase says when a recurrence begins or ends."""
    if "every" in slots or not any("every" in other for _, other in parts):
        return False
    if DATE_SLOTS.isdisjoint(slots):
        return "role" in slots and any(_repeats_within_a_day(other) for _, other in parts)
    return "role" in slots or not slots.keys().isdisjoint({"days", "unit", "from_now"})


def _repeats_within_a_day(slots: Slots) -> bool:
    return "every" in slots and bool(UNITS[slots["every"]].seconds)


def _day_slots(slots: Slots, *also: str) -> Slots:
    left_out = (_TIME_OF_DAY_SLOTS | {"role"}).difference(also)
    return {slot: value for slot, value in slots.items() if slot not in left_out}


def _merged(parts: list[tuple[set[str], Slots]]) -> list[Slots]:
    """One set of slots for each time in the list."""
    times: list[Slots] = []
    for link, slots in parts:
        if not times or link & _LIST_WORDS:
            times.append(slots)
            continue
        last = times[-1]
        if link & ROLES.keys() and _day_slots(last) and _day_slots(slots):
            raise ValueError("one day is counted from another")
        if merged := _merge(last, slots):
            times[-1] = merged
        elif any(slot in last and slot in slots for slot in ("hour", "weekday")):
            times.append(slots)
        else:
            raise ValueError("the phrases contradict each other")
    return times


def _merge(slots: Slots, more: Slots) -> Slots | None:
    if "hour" in slots and "hour" in more:
        return None
    news = {slot: value for slot, value in more.items() if slots.get(slot) != value}
    if {slots.get("part"), news.get("part")} == _LATE_PARTS:
        del news["part"]
    if {slots.get("every"), news.get("every")} == {"day", "week"} and "weekdays" in slots | news:
        slots, news = slots | {"every": "week"}, {slot: news[slot] for slot in news.keys() - {"every"}}
    return merge_slots(slots, news)


def _completed(times: list[Slots]) -> list[Slots]:
    """In "Monday at 8 and 9 pm" both are on Monday evening. In "Monday and Friday at 8" both are at 8."""
    for at in reversed(range(len(times) - 1)):
        times[at] = _lent_back(times[at + 1], times[at]) | times[at]
    for at in range(1, len(times)):
        before, slots = times[at - 1], times[at]
        if not _day_slots(slots):
            times[at] = _day_slots(before, *([] if "meridiem" in slots else ["part"])) | slots
        elif _TIME_OF_DAY_SLOTS.isdisjoint(slots) and "from_now" not in slots:
            times[at] = {slot: before[slot] for slot in before.keys() & _TIME_OF_DAY_SLOTS} | slots
        if _day_slots(slots).keys() == {"weekday"} and "weekday" in before:
            times[at] = _day_slots(before) | times[at]
    return times


def _lent_back(later: Slots, slots: Slots) -> Slots:
    lent: Slots = {}
    if _TIME_OF_DAY_SLOTS.isdisjoint(slots) and "from_now" not in slots:
        lent = {slot: later[slot] for slot in later.keys() & _TIME_OF_DAY_SLOTS}
    elif slots.keys().isdisjoint({"meridiem", "part"}) and slots.get("hour", 0) % 12 <= later.get("hour", -1):
        lent = {slot: later[slot] for slot in later.keys() & {"meridiem", "part"}}
    if not _day_slots(slots) and "from_now" not in later:
        return lent | _day_slots(later)
    if _day_slots(slots).keys() == {"weekday"} and "weekday" in later:
        return lent | {slot: later[slot] for slot in later.keys() & {"unit", "shift", "every"}}
    return lent


def _bounded(slots: Slots, bounds: list[Slots], now: datetime, hints: HourHints) -> DueTime:
    begins, ends = now, None
    for bound in sorted(bounds, key=lambda each: each.get("role") == "by"):
        time = _due_time(bound, now if _day_slots(bound) else begins, hints).time
        if "from_now" in bound and "role" not in bound:
            raise ValueError("the length may be the start or the end")
        if bound.get("role") != "by":
            begins = max(begins, time.start)
        if bound.get("role") != "from" or "end_hour" in bound:
            # "For 2 weeks" ends as the same weekday begins.
            end = time.start if "from_now" in bound else time.end
            ends = end if time.grain == "time" else add_seconds(end, -1)
    due = _due_time(slots, begins, hints)
    if begins != now and _repeats_within_a_day(slots) and due.time.grain == "time" and "hour" not in slots:
        due = due._replace(time=due.time._replace(start=begins, end=begins))
    if _repeats_within_a_day(slots) and "end_hour" in slots:
        ends, due = ends or due.time.end, due._replace(time=due.time._replace(end=due.time.start), role="at")
    if ends is None:
        return due
    if not due.time.rule or seconds_from(due.time.start, ends) < 0:
        raise ValueError("the recurrence ends before it begins")
    rule = f"{due.time.rule};UNTIL={ends.astimezone(UTC):%Y%m%dT%H%M%SZ}"
    return due._replace(time=due.time._replace(rule=rule))


def _due_time(slots: Slots, now: datetime, hints: HourHints) -> DueTime:
    timeless = {slot: slots[slot] for slot in slots.keys() - {"role"}}
    if not is_complete(timeless, now.date()) and slots.get("unit") != "weekend":
        # "Next week at 3" names no day, so it is only next week.
        slots = _day_slots(slots, "role")
        if "unit" not in slots or not is_complete(slots, now.date()):
            raise ValueError("the phrases do not make one time")
    fields, reference = _settled(TimeFields(**slots)), Reference(now, now.date(), 1)
    dated = not DATE_SLOTS.isdisjoint(slots)
    if fields.weekday is not None and fields.day is not None and not fields.length:
        day = find_days(fields, reference, today_counts=None).first
        too_far = not fields.month and day - now.date() > _FURTHEST_UNNAMED_MONTH
        if day.weekday() != fields.weekday or day < now.date() or too_far:
            raise ValueError("the date is not on that weekday")
    time = resolve(replace(fields, hint=_hint(fields, hints)), reference, dated=dated)
    if seconds_from(now, time.start) < 0 and fields.days == 0:
        time = resolve(fields, reference, dated=dated)
    elif seconds_from(now, time.end) < 0 and fields.unit == "month" and "shift" not in slots:
        return _due_time(slots | {"shift": 1}, now, hints)
    return DueTime(time, dated, fields.role or "at", bool(fields.zone))


def _settled(fields: TimeFields) -> TimeFields:
    """Let the part of the day decide what "05:00 in the afternoon" and "12 in the evening" are."""
    if fields.hour is None or fields.hour > 12 or fields.part is None:
        return fields
    part = fields.part
    if part == "evening" and fields.hour in (0, 1, 2, 12):
        part = "night"
    elif part == "night" and fields.hour == 5 and not fields.meridiem:
        part = "evening"
    return replace(fields, part=part, exact=fields.exact and fields.hour == 12)


def _hint(fields: TimeFields, hints: HourHints) -> str | None:
    if hints.meridiem == "pm":
        return "pm"
    waking = hints.meridiem == "am" and fields.hour in _WAKING_HOURS
    return "am" if waking or (hints.uses_24_hours and fields.hour in _WRITTEN_MORNING_HOURS) else None
