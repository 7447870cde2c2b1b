"""The vocabulary in `data/times.toml`: each word's tags, and the value that it has under each."""

from typing import Any

from nucleate.language.lexicon import NUMERALS, ONES, ORDINALS, TENS, by_entry, entries, table
from nucleate.language.times.model import Role

Tags = dict[str, Any]

_TABLE = table("times")
LISTS = {name: entries(listed) for name, listed in _TABLE["lists"].items()}
SPELLINGS: dict[str, str] = by_entry(_TABLE["spellings"])
MERIDIEM_HINTS: dict[str, str] = by_entry(_TABLE["meridiem_hints"])
ROLES: dict[str, Role] = by_entry(_TABLE["roles"])
PART_HOURS: dict[str, list[int]] = _TABLE["part_hours"]
ZONE_MINUTES = {zone: int(offset) for zone, offset in by_entry(_TABLE["zones"]).items()}
AMERICAN_ZONE_MINUTES = {zone: int(offset) for zone, offset in by_entry(_TABLE["american_zones"]).items()}

MONTHS = {word: n for n, forms in enumerate(_TABLE["months"].split(), 1) for word in forms.split("|")}
WEEKDAYS = {word: n for n, forms in enumerate(_TABLE["weekdays"].split()) for word in forms.split("|")}
WORKDAYS = (0, 1, 2, 3, 4)

_WORDS_BY_TAG: dict[str, dict[str, Any]] = {
    "MONTH": {word: n for word, n in MONTHS.items() if word not in LISTS["verb_months"]},
    "VERB_MONTH": {word: n for word, n in MONTHS.items() if word in LISTS["verb_months"]},
    "PLAIN_MONTH": {word: n for word, n in MONTHS.items() if word in LISTS["plain_months"]},
    "ANY_MONTH": MONTHS,
    "WEEKDAY": {word: n for word, n in WEEKDAYS.items() if word not in LISTS["verb_weekdays"]},
    "ANY_WEEKDAY": WEEKDAYS,
    "WEEKDAYS": {f"{word}s": (n,) for word, n in WEEKDAYS.items() if word.endswith("day")}
    | {"weekdays": WORKDAYS, "workdays": WORKDAYS, "weekends": (5, 6)},
    "EACH_WEEKDAY": {word: (n,) for word, n in WEEKDAYS.items()}
    | {"weekday": WORKDAYS, "workday": WORKDAYS, "weekend": (5, 6)},
    "ZONE": {name: name for name in ZONE_MINUTES | AMERICAN_ZONE_MINUTES},
    **{tag: by_entry(values) for tag, values in _TABLE["named_tags"].items()},
    **_TABLE["numeric_tags"],
}


def count_tags(n: int) -> Tags:
    """What a number below 100 can be, whether in digits or in words."""
    spans = {"AMOUNT": (0, 99), "DAY": (1, 31), "HOUR": (0, 24), "HOUR12": (1, 12), "MINUTES": (1, 59)}
    return {tag: n for tag, (low, high) in spans.items() if low <= n <= high}


def ordinal_tags(n: int, *, plain: bool) -> Tags:
    """`plain` ordinals ("3rd", "twentieth") are more often dates than "first" or "second" are."""
    holds = {"ORDINAL": 1 <= n <= 31, "PLAIN_ORDINAL": plain and 1 <= n <= 31, "NTH": 1 <= n <= 5}
    return {tag: n for tag, applies in holds.items() if applies}


def _spelled_tags(n: int) -> Tags:
    holds = {"SPELLED": True, "SPELLED_MINUTE": 10 <= n < 60, "CENTURY": 15 <= n <= 20}
    return count_tags(n) | {tag: n for tag, applies in holds.items() if applies}


def _lexicon() -> dict[str, Tags]:
    lexicon = {word: _spelled_tags(n) for word, n in NUMERALS.items()}
    lexicon |= {word: ordinal_tags(n, plain=n > 10) for word, n in ORDINALS.items()}
    for tens in TENS:
        for one in ONES:
            if one in NUMERALS:
                tags = _spelled_tags(NUMERALS[tens] + NUMERALS[one])
            else:
                tags = ordinal_tags(NUMERALS[tens] + ORDINALS[one], plain=True)
            lexicon[f"{tens} {one}"] = lexicon[f"{tens}-{one}"] = tags
    for tag, values in _WORDS_BY_TAG.items():
        for word, value in values.items():
            lexicon.setdefault(word, {})[tag] = value
    return lexicon


LEXICON = _lexicon()
