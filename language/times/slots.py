"""Tidy the slots of a piece, and say which slots can stand in one phrase."""

from datetime import date

from nucleate.language.times.lengths import UNITS
from nucleate.language.times.meaning import Length, Slots
from nucleate.language.times.words import words

_YEARS_AHEAD = 30
"""A two-digit year is the latest one that is at most this far ahead."""
_CLASHES = {
    "days": words("unit holiday every nth from_now"),
    "holiday": words("day month"),
    "from_now": words("day month year holiday unit every"),
    "every": words("unit year length which quarter end_day enclosing toward"),
    "nth": words("day weekdays edge"),
    "weekdays": words("day month holiday edge"),
    "edge": words("day"),
    "relative": words("days weekday day month holiday unit every hour"),
    "quarter": words("month day"),
    "unit": words("year"),
}
_DAY = words("days weekday weekdays day holiday length every nth edge")
_COARSE = words("unit month year quarter")


def tidy(slots: Slots, today: date, *, day_first: bool) -> Slots:
    """Turn the slots that only shapes use into fields of `Meaning`."""
    _tidy_date(slots, today, day_first)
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
        slots["length"] = Length(days=7 * (int(slots.pop("count")) - 1))
    return slots


def _tidy_date(slots: Slots, today: date, day_first: bool) -> None:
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


def join(said: Slots, more: Slots) -> Slots | None:
    """Both sets of slots as one, or None where they speak of different times."""
    shared = said.keys() & more.keys()
    if "weekdays" in shared:
        if shared - {"weekdays", "every"} or not set(said["weekdays"]).isdisjoint(more["weekdays"]):
            return None
        return more | said | {"weekdays": said["weekdays"] + more["weekdays"]}
    if shared:
        return None
    joined = said | more
    for slot, others in _CLASHES.items():
        if slot in joined and not others.isdisjoint(joined):
            return None
    return joined


def is_whole(slots: Slots, today: date) -> bool:
    """Whether a phrase may end with these slots: "next week at 3" still lacks its day."""
    has = slots.keys()
    if "from_now" in has and "length" not in has:
        return len(has) == 1
    if "every" in has:
        return _fits_frequency(slots)
    if _DAY.isdisjoint(has):
        return _COARSE.isdisjoint(has) or ("hour" not in has and "part" not in has and _fits_unit(slots))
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
