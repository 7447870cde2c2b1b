"""The share of sentences in which just the labelled times are found, beside dateutil's fuzzy parser."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any
from warnings import catch_warnings

from dateutil import parser

from benchmarks.quality.cases import Case, Table, mean
from nucleate.language import find_times

Reader = Callable[[str, datetime], list[datetime]]


def score(files: list[Any]) -> Table:
    sentences = [sentence for file in files for sentence in file]
    readers: dict[str, Reader] = {"Nucleate": _ours, "dateutil": _fuzzy}
    return {
        name: {"right": mean([_is_right(read, each) for each in sentences])} for name, read in readers.items()
    }


def _ours(text: str, now: datetime) -> list[datetime]:
    return [each.start for each in find_times(text, now)]


def _fuzzy(text: str, now: datetime) -> list[datetime]:
    try:
        with catch_warnings(action="ignore"):
            return [parser.parse(text, default=now, fuzzy=True)]
    except (ValueError, OverflowError):
        return []


def _is_right(read: Reader, sentence: Case) -> bool:
    found = read(sentence["text"], datetime.fromisoformat(sentence["now"]).replace(tzinfo=UTC))
    return len(found) == len(sentence["expect"]) and all(
        any(moment.isoformat().startswith(each) for each in accepted)
        for moment, accepted in zip(found, sentence["expect"], strict=True)
    )
