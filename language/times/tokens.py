"""Tag each token with what it could be, and read durations such as "half an hour" from the tags."""

import re
from functools import lru_cache
from operator import add
from typing import NamedTuple

from nucleate.language.lexicon import entries
from nucleate.language.text import time_tokens
from nucleate.language.times.gregorian import UNITS
from nucleate.language.times.model import Duration
from nucleate.language.times.words import LEXICON, LISTS, MONTHS, SPELLINGS, Tags, count_tags, ordinal_tags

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
_RANK = {unit: rank for rank, unit in enumerate(UNITS)}
_DAYS_A_MONTH = 30
_SECONDS_A_DAY = 86_400
_FILLERS = entries("of a an more full whole -")
_WORKING = entries("business working work")
LENGTH_FILLERS = _FILLERS | _WORKING
_VAGUE = entries("couple few half quarter dozen hundred")
_NOTHING = Duration()
_HALF = ["and", "a", "half"]


class TaggedTokens(NamedTuple):
    """Parallel lists. `words` and `tags` end with an empty entry, which is thus also the one at index -1."""

    text: str
    words: list[str]
    tags: list[Tags]
    sources: list[re.Match[str]]

    def span(self, first: int, stop: int) -> tuple[int, int]:
        return self.sources[first].start(), self.sources[stop - 1].end()

    def before(self, at: int, count: int) -> list[str]:
        """Up to `count` words that precede a token in its sentence, nearest first."""
        found = []
        for word in reversed(self.words[max(at - count, 0) : at]):
            if word in ".!?;\n":
                break
            found.append(word)
        return found


def tag_tokens(text: str, spans: list[tuple[int, int]]) -> TaggedTokens:
    words: list[str] = []
    tags: list[Tags] = []
    sources = []
    for source in time_tokens(text, spans):
        word, kind = source[0], source.lastgroup
        if kind is None:
            word = SPELLINGS.get(word, word)
            tags.append(LEXICON.get(word, _NO_TAGS))
        elif (
            kind == "dot"
            and words
            and words[-1] in LISTS["abbreviations"]
            and _goes_on(text, source.end() + 1)
        ):
            continue
        else:
            tags.append(_tags_of(kind, word) if len(word) <= _LONGEST_NUMBER else _NO_TAGS)
        words.append(word)
        sources.append(source)
    return TaggedTokens(text, [*words, ""], [*tags, _NO_TAGS], sources)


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


def read_length(tokens: TaggedTokens, at: int) -> tuple[Duration, int] | None:
    """The duration that starts at a token, and the index after it. Its units must fall in size."""
    found, total, rank = None, _NOTHING, -1
    while (term := _term(tokens, at)) and _RANK[term[1]] > rank:
        amount, unit, at = term
        rank = _RANK[unit]
        total = Duration._make(map(add, total, _scaled(unit, amount)))
        found = total, at
        at += tokens.words[at] in (",", "and")
    return found


def _term(tokens: TaggedTokens, at: int) -> tuple[float, str, int] | None:
    if "AMOUNT" not in tokens.tags[at]:
        return None
    words = tokens.words
    article = words[at] in ("a", "an")
    amount, at = _amount(tokens, at)
    for _ in range(2):
        at += words[at] in _FILLERS
    working = words[at] in _WORKING
    at += working
    unit = tokens.tags[at].get("UNIT")
    if unit is None or (article and unit == "second"):
        return None
    at += 1
    if words[at : at + 3] == _HALF:
        amount, at = amount + 0.5, at + 3
    return amount, "workday" if working and unit == "day" else unit, at


def _amount(tokens: TaggedTokens, at: int) -> tuple[float, int]:
    words, tags = tokens.words, tokens.tags
    at += words[at] == "a" and words[at + 1] in _VAGUE
    amount, following = tags[at]["AMOUNT"], words[at + 1]
    if "DOT" in tags[at + 1] and "DIGITS" in tags[at] and "DIGITS" in tags[at + 2]:
        return float(f"{words[at]}.{words[at + 2]}"), at + 3
    if following in ("-", "to", "or") and tags[at + 2].get("AMOUNT", 0) > amount:
        return tags[at + 2]["AMOUNT"], at + 3
    if following == "quarters" and words[at + 2] == "of":
        return amount / 4, at + 2
    if words[at + 1 : at + 4] == _HALF:
        return amount + 0.5, at + 4
    return amount, at + 1


def _scaled(unit: str, amount: float) -> Duration:
    one = UNITS[unit]
    months, part_of_month = divmod(one.months * amount, 1)
    days = one.days * amount + part_of_month * _DAYS_A_MONTH
    if unit == "day" and amount % 1:
        return Duration(seconds=round(days * _SECONDS_A_DAY))
    return Duration(int(months), round(days), round(one.workdays * amount), round(one.seconds * amount))
