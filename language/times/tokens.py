"""Split text into words, numbers and marks, each tagged with what it could be."""

import re
from functools import lru_cache
from typing import NamedTuple

from nucleate.language.text import time_tokens
from nucleate.language.times.words import (
    ABBREVIATIONS,
    LEXICON,
    MONTHS,
    SPELLINGS,
    Tags,
    count_tags,
    ordinal_tags,
)

_NO_TAGS: Tags = {}
_SEPARATOR_TAGS: dict[str, Tags] = {
    "-": {"DASH": "-", "SEP": "-"},
    "/": {"SLASH": "/", "SEP": "/"},
    "\\": {"SEP": "/"},
    ".": {"DOT": ".", "SEP": "."},
    ":": {"COLON": ":"},
}
_SUFFIX_TAGS: dict[str, Tags] = {
    "a": {"SHORT_MERIDIEM": "am"},
    "p": {"SHORT_MERIDIEM": "pm"},
    "h": {"H": "h", "UNIT": "hour"},
    "m": {"UNIT": "minute"},
    "t": {"T": "t"},
    "z": {"ZONE": "utc"},
}
_LONGEST_NUMBER = 8


class Tokens(NamedTuple):
    """Parallel lists, closed by an empty word, which is thus also the word at index -1."""

    text: str
    words: list[str]
    tags: list[Tags]
    places: list[re.Match[str]]

    def span(self, first: int, stop: int) -> tuple[int, int]:
        return self.places[first].start(), self.places[stop - 1].end()

    def before(self, at: int, count: int) -> list[str]:
        """Up to `count` words that precede a token in its sentence, nearest first."""
        found = []
        for word in reversed(self.words[max(at - count, 0) : at]):
            if word in ".!?;\n":
                break
            found.append(word)
        return found


def tokenize(text: str, spans: list[tuple[int, int]]) -> Tokens:
    words: list[str] = []
    tags: list[Tags] = []
    places = []
    for place in time_tokens(text, spans):
        word, kind = place[0], place.lastgroup
        if kind is None:
            word = SPELLINGS.get(word, word)
            tags.append(LEXICON.get(word, _NO_TAGS))
        elif kind == "dot" and words and words[-1] in ABBREVIATIONS and _goes_on(text, place.end() + 1):
            continue
        else:
            tags.append(_tags_of(kind, word) if len(word) <= _LONGEST_NUMBER else _NO_TAGS)
        words.append(word)
        places.append(place)
    return Tokens(text, [*words, ""], [*tags, _NO_TAGS], places)


def _goes_on(text: str, at: int) -> bool:
    """Whether the sentence continues after an abbreviation's dot."""
    following = text[at : at + 3]
    return not following[:1].isupper() or following.lower() in MONTHS


@lru_cache(maxsize=1024)
def _tags_of(kind: str, word: str) -> Tags:
    if kind == "digits":
        return _digit_tags(word)
    if kind == "ordinal":
        return ordinal_tags(int(word[:-2]), plain=True)
    if kind == "dot":
        return _NO_TAGS
    return _SUFFIX_TAGS[word] if kind == "suffix" else _SEPARATOR_TAGS[word]


def _digit_tags(word: str) -> Tags:
    n, width = int(word), len(word)
    holds = {
        "DIGITS": True,
        "AMOUNT": width <= 4,
        "D": width <= 2 and 1 <= n <= 31,
        "M": width <= 2 and 1 <= n <= 12,
        "BIG_D": width == 2 and 13 <= n <= 31,
        "PADDED": width == 2 and 1 <= n <= 9,
        "Q": width == 1 and 1 <= n <= 4,
        "LATE_M": width <= 2 and 6 <= n <= 12,
        "NO_DENOMINATOR": n in (1, 6, 7, 9, 11, 12),
        "LATE_YY": width == 2 and n > 12,
        "HHMMSS": width == 6 and n < 240_000,
        "MM": width == 2 and n < 60,
        "YY": width == 2,
        "YEAR": width == 4 and 1000 <= n < 3000,
        "NEAR_YEAR": width == 4 and 1900 <= n < 2100,
        "HHMM": width in (3, 4) and n <= 2400 and n % 100 < 60,
        "ROUND_HHMM": (width == 4 and n <= 2400 and n % 100 < 60) or (width == 3 and n % 100 in (15, 30, 45)),
        "PADDED_HHMM": width == 4 and n < 1000 and n % 100 < 60,
        "YYYYMMDD": width == 8 and 1900 <= n // 10_000 < 2100,
    }
    return (count_tags(n) if width <= 2 else {}) | {tag: n for tag, applies in holds.items() if applies}
