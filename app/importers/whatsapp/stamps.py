"""The date and time that begin a message, in any locale."""

import re
from functools import lru_cache
from typing import NamedTuple

from nucleate.importers.whatsapp.phrases import FILLERS, PERIODS

MARKS = "\u200e\u200f\u061c\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufeff"
"""Invisible controls of writing direction."""

UNMARKED = dict.fromkeys(map(ord, MARKS))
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

Numbers = tuple[int, int, int]


class Stamp(NamedTuple):
    style: str
    """All of one export's stamps have the same."""

    date: Numbers
    """As written, in an order that only the whole file can tell."""

    dotted: bool
    layout: tuple[object, ...]
    """What stays the same from one stamp of an export to the next."""

    clock: Numbers
    unknown_word: str
    spelled: str


def split_stamp(line: str) -> tuple[Stamp, str] | None:
    """The line's stamp and what follows it, unless it continues a message."""
    for frame, pattern in FRAMES.items():
        if (match := pattern.match(line)) and (stamp := _read(frame, match[1])):
            return stamp, line[match.end() :]
    return None


@lru_cache(STAMPS_CACHED)
def _read(frame: str, spelled: str) -> Stamp | None:
    spelled = spelled.translate(UNMARKED)
    if not (date := DATE.search(spelled)):
        return None
    rest = f"{spelled[: date.start()]} {spelled[date.end() :]}"
    if not (clock := CLOCK.search(rest)):
        return None
    word = PUNCTUATION.sub("", rest[: clock.start()] + rest[clock.end() :]).lower()
    first, second, third = (int(part) for part in date.group(1, 3, 4, 5, 6, 7) if part)
    if _is_a_log(frame, date, clock) or len(word) > WORD_CHARACTERS or any(map(str.isdigit, word)):
        return None
    hour, period = int(clock[1]), _period(word)
    if period is not None and hour <= 12:
        hour = (period + (hour - period) % 12) % 24
    return Stamp(
        frame + (", time first" if clock.start() < date.start() else ""),
        (first, second, third),
        date[2] == ".",
        (frame, date[2], max(first, third) >= 100, "," in spelled, bool(clock[3]), bool(word)),
        (hour, int(clock[2]), int(clock[3] or 0)),
        word if period is None and word not in FILLERS else "",
        spelled,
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
