"""Join the matches that belong together, in any order, into phrases."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from nucleate.language.lexicon import entries
from nucleate.language.times.context import (
    ends_at_boundary,
    is_confirmed_by_words,
    is_ruled_out,
    starts_at_boundary,
)
from nucleate.language.times.gregorian import UNITS, falls_near
from nucleate.language.times.matcher import PatternMatch, match_patterns, may_start
from nucleate.language.times.model import Duration, Slots, slot_set
from nucleate.language.times.tokens import TaggedTokens
from nucleate.language.times.words import ROLES

_TIME_OF_DAY = slot_set("hour part")

CONNECTORS: dict[str, frozenset[str] | None] = {
    **dict.fromkeys(entries(", ( ) - on sharp")),
    "at": slot_set("hour part day weekday edge"),
    "of": slot_set("unit month year every"),
    "in": slot_set("month year"),
    "the": slot_set("unit year"),
    "year": slot_set("year"),
    "'s": slot_set("weekday"),
    ":": slot_set("hour"),
    "for": slot_set("minute meridiem"),
    **dict.fromkeys(entries("and /"), slot_set("weekdays")),
    **dict.fromkeys(
        entries("around about say like sometime starting beginning by before after until from between"),
        _TIME_OF_DAY,
    ),
}
"""Words that may stand between two matches, and the slots of which the second must then fill one."""

_MOST_CONNECTORS = 3
_NORMALIZED_SLOTS = {
    "left": "day",
    "compact": "day",
    "hhmm": "hour",
    "hhmmss": "hour",
    "from_weekday": "weekdays",
}

_YEARS_AHEAD = 30
"""A two-digit year is the latest one that is at most this far ahead."""
_CONFLICTS = {
    "days": slot_set("unit holiday every nth from_now"),
    "holiday": slot_set("day month"),
    "from_now": slot_set("day month year holiday unit every"),
    "every": slot_set("unit year length which quarter end_day enclosing toward"),
    "nth": slot_set("day weekdays edge"),
    "weekdays": slot_set("day month holiday edge"),
    "edge": slot_set("day"),
    "relative": slot_set("days weekday day month holiday unit every hour"),
    "quarter": slot_set("month day"),
    "unit": slot_set("year"),
}
_DAY_SLOTS = slot_set("days weekday weekdays day holiday length every nth edge")
_PERIOD_SLOTS = slot_set("unit month year quarter")


class Phrase(NamedTuple):
    first: int
    stop: int
    slots: Slots


class PhraseParser:
    """Iterates over the phrases in some tokens, from left to right."""

    def __init__(self, tokens: TaggedTokens, today: date, *, day_first: bool) -> None:
        self._tokens = tokens
        self._today = today
        self._day_first = day_first
        self._matches: dict[int, list[PatternMatch]] = {}

    def __iter__(self) -> Iterator[Phrase]:
        tokens, done = self._tokens, 0
        for at in range(len(tokens.sources)):
            if at >= done and may_start(tokens, at) and (phrase := self._read(at)):
                done = phrase.stop
                if phrase.slots:
                    yield phrase

    def _read(self, at: int) -> Phrase | None:
        matches = self._matches_at(at)
        del self._matches[at]
        if not matches or not starts_at_boundary(self._tokens, at):
            return None
        for match in matches:
            if not match.slots:
                return Phrase(at, match.stop, {})
            if phrase := self._take(Phrase(at, at, {}), match):
                return phrase
        return None

    def _matches_at(self, at: int) -> list[PatternMatch]:
        if at not in self._matches:
            self._matches[at] = match_patterns(self._tokens, at) if may_start(self._tokens, at) else []
        return self._matches[at]

    def _take(self, phrase: Phrase, match: PatternMatch) -> Phrase | None:
        """The longest complete phrase that goes on with this match."""
        tokens, guard = self._tokens, match.guard
        confirmed = not guard.after_slots.isdisjoint(phrase.slots) or is_confirmed_by_words(tokens, match)
        if not (confirmed or self._may_be_confirmed(match)) or is_ruled_out(tokens, match):
            return None
        slots = merge_slots(phrase.slots, self._slots_of(match))
        if slots is None or (slots.pop("falls_on_weekday", False) and not falls_near(self._today, slots)):
            return None
        phrase = Phrase(phrase.first, match.stop, slots)
        if not confirmed:
            return self._extend(phrase, guard.before_slots)
        if longer := self._extend(phrase, None):
            return longer
        return phrase if is_complete(slots, self._today) and ends_at_boundary(tokens, match.stop) else None

    def _may_be_confirmed(self, match: PatternMatch) -> bool:
        wanted, at = match.guard.before_slots, match.stop
        if not wanted:
            return False
        return self._tokens.words[at] in CONNECTORS or any(
            _fills(later, wanted) for later in self._matches_at(at)
        )

    def _slots_of(self, match: PatternMatch) -> Slots:
        slots = _normalize_slots(match.slots.copy(), self._today, day_first=self._day_first)
        if "hour" in slots and self._tokens.words[match.first].startswith("0"):
            slots["exact"] = True
        return slots

    def _extend(self, phrase: Phrase, wanted: frozenset[str] | None) -> Phrase | None:
        """The phrase with the next match added, which must fill one of the `wanted` slots, if any are."""
        words, demands = self._tokens.words, [wanted] if wanted else []
        for at in range(phrase.stop, phrase.stop + _MOST_CONNECTORS + 1):
            for match in self._matches_at(at):
                suits = match.slots and all(_fills(match, demand) for demand in demands)
                if suits and (longer := self._take(phrase, match)):
                    return longer
            if words[at] not in CONNECTORS or (words[at] == "until" and "hour" in phrase.slots):
                break
            if demand := CONNECTORS[words[at]]:
                demands.append(demand)
            if words[at] in ROLES:
                phrase = phrase._replace(slots=phrase.slots | {"role": ROLES[words[at]]})
        return None


def _fills(match: PatternMatch, wanted: frozenset[str]) -> bool:
    return any(_NORMALIZED_SLOTS.get(slot, slot) in wanted for slot in match.slots)


def _normalize_slots(slots: Slots, today: date, *, day_first: bool) -> Slots:
    """Turn the slots that only patterns use into those of `TimeFields`."""
    _normalize_date(slots, today, day_first)
    if "hhmm" in slots:
        slots["hour"], slots["minute"] = divmod(slots.pop("hhmm"), 100)
        slots["exact"] = slots.get("exact") or slots["hour"] >= 10
    if "hhmmss" in slots:
        rest, slots["second"] = divmod(slots.pop("hhmmss"), 100)
        slots["hour"], slots["minute"] = divmod(rest, 100)
    if "zone_hhmm" in slots:
        slots["zone_hours"], slots["zone_minutes"] = divmod(slots.pop("zone_hhmm"), 100)
    if "one" in slots:
        slots["length"] = UNITS[slots.pop("one")]
    if "from_weekday" in slots:
        first, last = slots.pop("from_weekday"), slots.pop("to_weekday")
        slots["weekdays"] = tuple((first + n) % 7 for n in range((last - first) % 7 + 1))
    if "counted" in slots:
        slots["weekday"], slots["which"] = slots.pop("counted")[0], "past" if "sign" in slots else "coming"
        slots["length"] = Duration(days=7 * (int(slots.pop("count")) - 1))
    return slots


def _normalize_date(slots: Slots, today: date, day_first: bool) -> None:
    if "left" in slots:
        left, right, day_first = slots.pop("left"), slots.pop("right"), slots.pop("day_first", day_first)
        day_leads = left > 12 or (day_first and right <= 12)
        slots["day"], slots["month"] = (left, right) if day_leads else (right, left)
    if "compact" in slots:
        rest, slots["day"] = divmod(slots.pop("compact"), 100)
        slots["year"], slots["month"] = divmod(rest, 100)
    if "century" in slots:
        slots["year"] += 100 * slots.pop("century")
    elif slots.get("year", 100) < 100:
        latest = today.year + _YEARS_AHEAD
        slots["year"] = latest - (latest - slots["year"]) % 100


def merge_slots(slots: Slots, more: Slots) -> Slots | None:
    """Both sets of slots as one, or None if they speak of different times."""
    shared = slots.keys() & more.keys()
    if "weekdays" in shared:
        if shared - {"weekdays", "every"} or not set(slots["weekdays"]).isdisjoint(more["weekdays"]):
            return None
        return more | slots | {"weekdays": slots["weekdays"] + more["weekdays"]}
    if shared:
        return None
    joined = slots | more
    for slot, others in _CONFLICTS.items():
        if slot in joined and not others.isdisjoint(joined):
            return None
    return joined


def is_complete(slots: Slots, today: date) -> bool:
    """Whether a phrase may end with these slots: "next week at 3" still lacks its day."""
    has = slots.keys()
    if "from_now" in has and "length" not in has:
        return len(has) == 1
    if "every" in has:
        return _fits_frequency(slots)
    if _DAY_SLOTS.isdisjoint(has):
        return _PERIOD_SLOTS.isdisjoint(has) or (
            "hour" not in has and "part" not in has and _fits_unit(slots)
        )
    if "days" in has and "length" not in has:
        return _names_day(slots, today.toordinal() + slots["days"])
    if "from_now" in has and (slots["length"].seconds or "keeps_clock" in has):
        return has.isdisjoint({"hour", "part", "weekday"})
    return _fits_unit(slots) and _fits_month(slots)


def _fits_month(slots: Slots) -> bool:
    has = slots.keys()
    if "weekday" in has and has.isdisjoint({"day", "nth", "holiday"}):
        return has.isdisjoint({"month", "year"})
    return "year" not in has or "day" not in has or "month" in has


def _fits_frequency(slots: Slots) -> bool:
    has = slots.keys()
    if "month" in has or "holiday" in has:
        return slots["every"] == "year" and ("weekday" not in has or "nth" in has)
    if not has.isdisjoint({"day", "nth", "edge"}):
        return slots["every"] in ("month", "quarter") and ("weekday" not in has or "nth" in has)
    return "weekday" not in has or not UNITS[slots["every"]].seconds


def _fits_unit(slots: Slots) -> bool:
    unit = slots.get("unit")
    if unit in ("week", "weekend"):
        return "nth" not in slots and "holiday" not in slots and ("month" not in slots or "day" in slots)
    if unit == "year":
        return "month" in slots or ("day" not in slots and "weekday" not in slots)
    if unit is None:
        return True
    return "month" not in slots and ("weekday" not in slots or "nth" in slots or "day" in slots)


def _names_day(slots: Slots, ordinal: int) -> bool:
    """The words "tomorrow, Friday" are one time only if tomorrow is a Friday."""
    day = date.fromordinal(min(max(ordinal, 1), date.max.toordinal()))
    named = {"weekday": day.weekday(), "day": day.day, "month": day.month, "year": day.year}
    agrees = all(slots.get(slot, value) == value for slot, value in named.items())
    return agrees and "edge" not in slots and ("day" in slots or "month" not in slots)
