"""Compare `read_times` with dateparser on the phrases of the tests, and print a Markdown table.

Only phrases in other languages than English that give one time and no recurrence are used, since dateparser
returns one moment. It is told each phrase's language, and `read_times` is not.
"""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import dateparser
from dateparser.search import search_dates

from nucleate.language.times import read_times

NOW = datetime(2025, 6, 11, 10, 30, tzinfo=ZoneInfo("Europe/Berlin"))
SETTINGS = {"RELATIVE_BASE": NOW.replace(tzinfo=None), "PREFER_DATES_FROM": "future"}
PHRASES = Path(__file__).parents[1] / "tests/language/due_times.txt"


def cases() -> Iterator[tuple[str, str, str]]:
    language = "en"
    for line in PHRASES.read_text("utf-8").splitlines():
        phrase, _, expected = line.partition(" = ")
        if line.startswith("["):
            language = line.strip("[]")
        elif language != "en" and expected and "FREQ" not in expected and ";" not in expected:
            yield language, phrase.replace(" | ", " "), expected


def ours(phrase: str, _: str) -> datetime | None:
    return next((each.start for each in read_times(phrase, [(0, len(phrase))], NOW)), None)


def parsed(phrase: str, language: str) -> datetime | None:
    found: datetime | None = dateparser.parse(phrase, languages=[language], settings=SETTINGS)
    return found


def searched(phrase: str, language: str) -> datetime | None:
    return next((found for _, found in search_dates(phrase, [language], SETTINGS) or []), None)


def is_right(moment: datetime, expected: str) -> bool:
    """Any moment of the right day or period is right, unless a clock time was said."""
    days, _, rest = expected.partition(" ")
    first, *stop = (day if day[4] == "-" else f"{NOW.year}-{day}" for day in days.split(".."))
    on_the_day = first <= f"{moment:%F}" < stop[0] if stop else first == f"{moment:%F}"
    return on_the_day and (":" not in rest or rest.startswith(f"{moment:%H:%M}"))


def main() -> None:
    print("| | Right | Wrong | Not read |\n|---|---|---|---|")
    for name, read in {"read_times": ours, "dateparser.parse": parsed, "search_dates": searched}.items():
        moments = [(read(phrase, language), expected) for language, phrase, expected in cases()]
        counts = Counter(moment and is_right(moment, expected) for moment, expected in moments)
        print(f"| `{name}` | {counts[True]} | {counts[False]} | {counts[None]} |")


if __name__ == "__main__":
    main()
