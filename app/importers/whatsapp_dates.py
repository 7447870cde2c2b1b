"""The timestamp that begins a WhatsApp message, in any locale, and the order of day and month in a chat."""

import re
import tomllib
from collections import Counter
from datetime import date, timedelta
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple

from nucleate.importers.source import DateOrder, Source

PHRASES = tomllib.loads(files(__package__).joinpath("whatsapp_phrases.toml").read_text("utf-8"))
FILLERS = frozenset(PHRASES["fillers"])
PERIODS: dict[str, int] = {word: int(hour) for hour, words in PHRASES["periods"].items() for word in words}

MARKS = "\u200e\u200f\u061c\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufeff"
"""Invisible controls of writing direction."""

DELETE_MARKS = dict.fromkeys(map(ord, MARKS))
STAMP_CHARACTERS = 60
STAMPS_CACHED = 4096

LEAD = rf"[{MARKS}]*+"
FRAMES = {
    "iphone": re.compile(rf"{LEAD}\[([^\]\n]{{9,{STAMP_CHARACTERS}}})\] ?(?:- )?"),
    "android": re.compile(rf"{LEAD}([\d\u4e00-\u9fff][^\n]{{8,{STAMP_CHARACTERS}}}?)\s{LEAD}[-\u2013]\s"),
    "old iphone": re.compile(rf"{LEAD}(\d[^\n]{{8,{STAMP_CHARACTERS}}}?): "),
}
DATE = re.compile(r"(?<![\d:])(\d{1,4})([./-]) ?(\d{1,2})\2 ?(\d{1,4})(?![\d:])|(\d+)年(\d+)月(\d+)日")
CLOCK = re.compile(r"(?<!\d)(\d{1,2})(?:[:.]| ?h ?)(\d\d)(?:[:.](\d\d))?(?!\d)")
PUNCTUATION = re.compile('[\\s.,\u060c\u05f4"_\u200c]')
WORD_CHARACTERS = 16

ORDERS: tuple[DateOrder, ...] = ("day", "month", "year")
FIRST_YEAR = 2009
"""The year in which WhatsApp was launched."""

MAJORITY = 4
"""An order wins when this many times more dates contradict the other. The rest are taken for damage."""

DECISIVE_CHANGES = 2
BUDDHIST_OFFSET = 543
BUDDHIST_YEARS = range(FIRST_YEAR + BUDDHIST_OFFSET, 2600)
PERSIAN_YEARS = range(1388, 1430)
PERSIAN_START = date(2009, 3, 21)

Numbers = tuple[int, int, int]


class Timestamp(NamedTuple):
    style: str
    """Which kind of phone wrote it. All the timestamps of one export have the same style."""

    date: Numbers
    """The numbers as written, in an order that only the whole file can tell."""

    dotted: bool
    layout: tuple[object, ...]
    """What stays the same from one stamp of an export to the next."""

    clock: Numbers
    unknown_word: str
    written: str


def split_timestamp(line: str) -> tuple[Timestamp, str] | None:
    """The line's stamp and what follows it, unless it continues a message."""
    for frame, pattern in FRAMES.items():
        if (match := pattern.match(line)) and (stamp := _parse(frame, match[1])):
            return stamp, line[match.end() :]
    return None


@lru_cache(STAMPS_CACHED)
def _parse(frame: str, written: str) -> Timestamp | None:
    written = written.translate(DELETE_MARKS)
    if not (date := DATE.search(written)):
        return None
    rest = f"{written[: date.start()]} {written[date.end() :]}"
    if not (clock := CLOCK.search(rest)):
        return None
    word = PUNCTUATION.sub("", rest[: clock.start()] + rest[clock.end() :]).lower()
    first, second, third = (int(part) for part in date.group(1, 3, 4, 5, 6, 7) if part)
    if _is_a_log(frame, date, clock) or len(word) > WORD_CHARACTERS or any(map(str.isdigit, word)):
        return None
    hour, period = int(clock[1]), _period(word)
    if period is not None and hour <= 12:
        hour = (period + (hour - period) % 12) % 24
    return Timestamp(
        frame + (", time first" if clock.start() < date.start() else ""),
        (first, second, third),
        date[2] == ".",
        (frame, date[2], max(first, third) >= 100, "," in written, bool(clock[3]), bool(word)),
        (hour, int(clock[2]), int(clock[3] or 0)),
        word if period is None and word not in FILLERS else "",
        written,
    )


def _is_a_log(frame: str, date: re.Match[str], clock: re.Match[str]) -> bool:
    """Programs' logs look much alike, but only an iPhone writes seconds, and it always does."""
    if frame == "old iphone":
        return not clock[3] or date[2] == "-"
    return frame == "android" and bool(clock[3]) and len(date[1] or "") == len("2025")


def _period(word: str) -> int | None:
    if not word or word in PERIODS:
        return PERIODS.get(word)
    rests = (word.removeprefix(filler) for filler in FILLERS)
    return next((PERIODS[rest] for rest in sorted(rests) if rest in PERIODS), None)


@lru_cache(STAMPS_CACHED)
def date_of(numbers: Numbers, order: DateOrder) -> date | None:
    first, second, third = numbers
    if first >= 100 or order == "year":
        year, month, day = numbers
        year += 2000 if year < 100 else 0
    else:
        year, month, day = (third, second, first) if order == "day" else (third, first, second)
        year += 0 if year >= 100 else 2500 if 2500 + year in BUDDHIST_YEARS else 2000
    if year in PERSIAN_YEARS:
        return _from_persian(year, month, day)
    year -= BUDDHIST_OFFSET if year in BUDDHIST_YEARS else 0
    try:
        return date(year, month, day) if 1970 <= year < 2100 else None
    except ValueError:
        return None


def _from_persian(year: int, month: int, day: int) -> date | None:
    """Six months have 31 days and the rest 30, and eight of 33 years are leap years."""
    if not (1 <= month <= 12 and 1 <= day <= (31 if month <= 6 else 30)):
        return None
    years = sum(365 + ((25 * each + 11) % 33 < 8) for each in range(PERSIAN_YEARS.start, year))
    return PERSIAN_START + timedelta(years + (month - 1) * 30 + min(month - 1, 6) + day - 1)


class DateOrderDetector:
    """Is given each timestamp in turn, and counts the dates that contradict each order."""

    def __init__(self) -> None:
        self._impossible: Counter[DateOrder] = Counter()
        self._backwards: Counter[DateOrder] = Counter()
        self._examples: dict[DateOrder, str] = {}
        self._previous: Numbers | None = None
        self._first = self._ambiguous = ""
        self._all_dotted = self._could_lead_with_year = True
        self._changes_of_last_over_first = 0

    def count(self, line: int, stamp: Timestamp) -> None:
        numbers, previous = stamp.date, self._previous
        if numbers == previous:
            return
        readings = {order: date_of(numbers, order) for order in ORDERS}
        if not (readings["day"] or readings["month"]):
            return
        example = f"{stamp.written!r} on line {line}"
        for order, day in readings.items():
            if day is None:
                self._impossible[order] += 1
                self._examples.setdefault(order, example)
            elif previous and day < (date_of(previous, order) or day):
                self._backwards[order] += 1
        if readings["day"] != readings["month"]:
            self._ambiguous = self._ambiguous or example
            self._all_dotted &= stamp.dotted
        if numbers[0] < 100:
            self._first = self._first or example
        if previous:
            self._changes_of_last_over_first += (numbers[2] != previous[2]) - (numbers[0] != previous[0])
        self._could_lead_with_year &= (readings["year"] or date.min).year >= FIRST_YEAR
        self._previous = numbers

    def choose_order(self, source: Source) -> DateOrder:
        given = source.job.hints.date_order
        if given and not self._impossible[given]:
            return given
        evident = self._evident_order()
        if given and evident and evident != given:
            source.note(
                f"--{given}-first does not fit {self._examples[given]}, so the {evident} is read first"
            )
        if order := evident or given:
            return order
        if self._seems_year_first():
            flags = "give --year-first, --day-first or --month-first"
            raise source.error(f"cannot tell whether {self._first} has the year first or last; {flags}")
        flags = "give --day-first or --month-first"
        if self._impossible["day"]:
            day, month = self._examples["month"], self._examples["day"]
            raise source.error(f"the dates disagree: {day} has the day first, {month} the month; {flags}")
        raise source.error(f"cannot tell whether {self._ambiguous} has the day or the month first; {flags}")

    def _seems_year_first(self) -> bool:
        """Days change more often than years, which is all that tells 24/03/15 from its mirror image."""
        return self._could_lead_with_year and self._changes_of_last_over_first > 0 and bool(self._first)

    def _evident_order(self) -> DateOrder | None:
        if self._seems_year_first():
            return "year" if self._changes_of_last_over_first >= DECISIVE_CHANGES else None
        if self._impossible["day"] or self._impossible["month"]:
            return _less_contradicted(self._impossible)
        # No locale writes the month first with dots.
        return "day" if not self._ambiguous or self._all_dotted else _less_contradicted(self._backwards)


def _less_contradicted(against: Counter[DateOrder]) -> DateOrder | None:
    if against["month"] > against["day"] * MAJORITY:
        return "day"
    return "month" if against["day"] > against["month"] * MAJORITY else None
