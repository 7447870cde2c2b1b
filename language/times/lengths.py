"""Read a length of time: "two days", "half an hour", "1 year, 2 months and 3 days"."""

from operator import add

from nucleate.language.times.meaning import Length
from nucleate.language.times.tokens import Tokens
from nucleate.language.times.words import words

UNITS = {
    "decade": Length(months=120),
    "year": Length(months=12),
    "quarter": Length(months=3),
    "month": Length(months=1),
    "fortnight": Length(days=14),
    "week": Length(days=7),
    "day": Length(days=1),
    "workday": Length(workdays=1),
    "hour": Length(seconds=3600),
    "minute": Length(seconds=60),
    "second": Length(seconds=1),
}
_RANK = {unit: rank for rank, unit in enumerate(UNITS)}
_DAYS_A_MONTH = 30
_SECONDS_A_DAY = 86_400
_FILLERS = words("of a an more full whole -")
_WORKING = words("business working work")
LENGTH_FILLERS = _FILLERS | _WORKING
_VAGUE = words("couple few half quarter dozen hundred")
_NOTHING = Length()
_HALF = ["and", "a", "half"]


def read_length(tokens: Tokens, at: int) -> tuple[Length, int] | None:
    """The length that starts at a token, and the index after it. Its units must fall in size."""
    found, total, rank = None, _NOTHING, -1
    while (term := _term(tokens, at)) and _RANK[term[1]] > rank:
        amount, unit, at = term
        rank = _RANK[unit]
        total = Length._make(map(add, total, _scaled(unit, amount)))
        found = total, at
        at += tokens.words[at] in (",", "and")
    return found


def _term(tokens: Tokens, at: int) -> tuple[float, str, int] | None:
    if "AMOUNT" not in tokens.tags[at]:
        return None
    said = tokens.words
    article = said[at] in ("a", "an")
    amount, at = _amount(tokens, at)
    for _ in range(2):
        at += said[at] in _FILLERS
    working = said[at] in _WORKING
    at += working
    unit = tokens.tags[at].get("UNIT")
    if unit is None or (article and unit == "second"):
        return None
    at += 1
    if said[at : at + 3] == _HALF:
        amount, at = amount + 0.5, at + 3
    return amount, "workday" if working and unit == "day" else unit, at


def _amount(tokens: Tokens, at: int) -> tuple[float, int]:
    said, tags = tokens.words, tokens.tags
    at += said[at] == "a" and said[at + 1] in _VAGUE
    amount, following = tags[at]["AMOUNT"], said[at + 1]
    if "DOT" in tags[at + 1] and "DIGITS" in tags[at] and "DIGITS" in tags[at + 2]:
        return float(f"{said[at]}.{said[at + 2]}"), at + 3
    if following in ("-", "to", "or") and tags[at + 2].get("AMOUNT", 0) > amount:
        return tags[at + 2]["AMOUNT"], at + 3
    if following == "quarters" and said[at + 2] == "of":
        return amount / 4, at + 2
    if said[at + 1 : at + 4] == _HALF:
        return amount + 0.5, at + 4
    return amount, at + 1


def _scaled(unit: str, amount: float) -> Length:
    one = UNITS[unit]
    months, part_of_month = divmod(one.months * amount, 1)
    days = one.days * amount + part_of_month * _DAYS_A_MONTH
    if unit == "day" and amount % 1:
        return Length(seconds=round(days * _SECONDS_A_DAY))
    return Length(int(months), round(days), round(one.workdays * amount), round(one.seconds * amount))
