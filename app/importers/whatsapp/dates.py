"""Settle from a whole chat which of a date's numbers is the day."""

from collections import Counter
from datetime import date, timedelta
from functools import lru_cache

from nucleate.importers.hints import DateOrder
from nucleate.importers.source import Source
from nucleate.importers.whatsapp.stamps import STAMPS_CACHED, Numbers, Stamp

ORDERS: tuple[DateOrder, ...] = ("day", "month", "year")
FIRST_YEAR = 2009
"""There was no WhatsApp before."""

MAJORITY = 4
"""An order wins when this many times more speaks against the other. The rest is damage."""

TELLING_CHANGES = 2
BUDDHIST_OFFSET = 543
BUDDHIST_YEARS = range(FIRST_YEAR + BUDDHIST_OFFSET, 2600)
PERSIAN_YEARS = range(1388, 1430)
PERSIAN_START = date(2009, 3, 21)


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


class DateCensus:
    """Sees each stamp in turn, and counts what speaks against each order."""

    def __init__(self) -> None:
        self._impossible: Counter[DateOrder] = Counter()
        self._backwards: Counter[DateOrder] = Counter()
        self._examples: dict[DateOrder, str] = {}
        self._previous: Numbers | None = None
        self._first = self._two_readings = ""
        self._all_dotted = self._could_lead_with_year = True
        self._changes_of_last_over_first = 0

    def count(self, line: int, stamp: Stamp) -> None:
        numbers, previous = stamp.date, self._previous
        if numbers == previous:
            return
        readings = {order: date_of(numbers, order) for order in ORDERS}
        if not (readings["day"] or readings["month"]):
            return
        example = f"{stamp.spelled!r} on line {line}"
        for order, day in readings.items():
            if day is None:
                self._impossible[order] += 1
                self._examples.setdefault(order, example)
            elif previous and day < (date_of(previous, order) or day):
                self._backwards[order] += 1
        if readings["day"] != readings["month"]:
            self._two_readings = self._two_readings or example
            self._all_dotted &= stamp.dotted
        if numbers[0] < 100:
            self._first = self._first or example
        if previous:
            self._changes_of_last_over_first += (numbers[2] != previous[2]) - (numbers[0] != previous[0])
        self._could_lead_with_year &= (readings["year"] or date.min).year >= FIRST_YEAR
        self._previous = numbers

    def order(self, source: Source) -> DateOrder:
        given = source.hints.date_order
        if given and not self._impossible[given]:
            return given
        shown = self._shown()
        if given and shown and shown != given:
            source.note(f"--{given}-first does not fit {self._examples[given]}, so the {shown} is read first")
        if order := shown or given:
            return order
        if self._seems_year_first():
            flags = "give --year-first, --day-first or --month-first"
            raise source.error(f"cannot tell whether {self._first} has the year first or last; {flags}")
        flags = "give --day-first or --month-first"
        if self._impossible["day"]:
            day, month = self._examples["month"], self._examples["day"]
            raise source.error(f"the dates disagree: {day} has the day first, {month} the month; {flags}")
        raise source.error(
            f"cannot tell whether {self._two_readings} has the day or the month first; {flags}"
        )

    def _seems_year_first(self) -> bool:
        """Days change more often than years, which is all that tells 24/03/15 from its mirror image."""
        return self._could_lead_with_year and self._changes_of_last_over_first > 0 and bool(self._first)

    def _shown(self) -> DateOrder | None:
        if self._seems_year_first():
            return "year" if self._changes_of_last_over_first >= TELLING_CHANGES else None
        if self._impossible["day"] or self._impossible["month"]:
            return _with_less(self._impossible)
        # No locale writes the month first with dots.
        return "day" if not self._two_readings or self._all_dotted else _with_less(self._backwards)


def _with_less(against: Counter[DateOrder]) -> DateOrder | None:
    if against["month"] > against["day"] * MAJORITY:
        return "day"
    return "month" if against["day"] > against["month"] * MAJORITY else None
