"""Quantities, each in the one unit of its dimension."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from nucleate.language.lexicon import EMPTY_WORDS, NUMERALS, table
from nucleate.language.reader.cues import Cues
from nucleate.language.text import plain_text

_TABLE = table("units")
_MULTIPLIERS = {word: float(size) for size, words in _TABLE["multipliers"].items() for word in words.split()}
_UNITS = {
    word: (unit, float(size))
    for unit, sizes in _TABLE["units"].items()
    for size, words in sizes.items()
    for word in words.split()
}
CURRENCIES = frozenset(unit for unit in _TABLE["units"] if len(unit) == 3 and unit.isupper())

_AMOUNT = re.compile(
    rf"""(?<![\w.,:/\#]) (?<!\d\d\d\d-) (?<!-\d\d-)
    (?: (?P<sign>[£€$¥₹]|{"|".join(sorted(CURRENCIES))}) \ ? )?
    (?: (?P<digits> \d{{1,3}}(?:,\d{{3}}){{1,4}}(?:\.\d{{1,6}})? | \d{{1,15}}(?:[.,]\d\d?|\.\d{{3,6}})? )
        (?! [.,:/]?\d | -\d\d-\d )
      | (?P<words>(?:{"|".join(NUMERALS)})(?:[\ -](?:{"|".join(list(NUMERALS)[:9])}))?|half\ an?|an?) \b )
    (?: \ ? (?P<times>{"|".join(_MULTIPLIERS)}) \b )?
    (?= (?P<gap>[\ -]?) (?P<unit>[^\W\d_]{{1,20}}|[%£€$])? )""",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
_DIGIT = re.compile("[0-9]")
_SPELLED = Cues()
_SPELLED.add(NUMERALS)
_SPELLED.add(filter(str.isalpha, filter(str.isascii, _UNITS | _MULTIPLIERS)), after=("a", "an"))
_WORD = re.compile(r"[^\W\d_]{1,20}")
_RATE = re.compile(r"(?:\d|times|once|twice|[a-z]s) $")
_NOT_COUNTED = frozenset(("am", "pm", "o", "max", "tops", "maximum", "minimum", "total"))


class Amount(NamedTuple):
    value: float
    unit: str
    """A currency's code, "s", "B", "m", "kg", "l", "W" or "%"; else the thing counted, or nothing."""


def amounts_in(text: str) -> list[Amount]:
    """Each quantity in a text. Dates, clock times, ordinals and version numbers are none."""
    return [amount for amount, _, _ in amounts_with_spans(plain_text(text))]


def amounts_with_spans(text: str) -> Iterator[tuple[Amount, int, int]]:
    """Each quantity, with where it starts and stops."""
    if not _DIGIT.search(text) and not _SPELLED.are_in(text):
        return
    for found in _AMOUNT.finditer(text):
        following = _WORD.match(text, found.end("gap"))
        word = (following[0] if following else found["unit"] or "").lower()
        value = _number(found) * _MULTIPLIERS.get((found["times"] or "").lower(), 1)
        stop = found.end("gap") + len(word)
        if found["sign"]:
            millions = word == "m" and not found["gap"]
            amount = Amount(_rounded(value * (1e6 if millions else 1)), _UNITS[found["sign"].lower()][0])
            yield amount, found.start(), stop if millions else found.end()
        elif _is_only_a_word(found, word):
            continue
        elif word in _UNITS:
            unit, size = _UNITS[word]
            yield Amount(_rounded(value * size), unit), found.start(), stop
        elif word not in ("am", "pm") and (found["gap"] or not word):
            counted = word not in EMPTY_WORDS and word not in _NOT_COUNTED and bool(word)
            yield (
                Amount(value, _singular(word) if counted else ""),
                found.start(),
                stop if counted else found.end(),
            )


def _number(found: re.Match[str]) -> float:
    if digits := found["digits"]:
        return float(re.sub(r",(?=\d{3})", "", digits).replace(",", "."))
    words = found["words"].lower().replace("-", " ").split()
    return 0.5 if words[0] == "half" else float(sum(NUMERALS.get(word, 1) for word in words))


def _is_only_a_word(found: re.Match[str], following: str) -> bool:
    """Whether it is the "a" of "a door" or of "twice a week", or the "one" of "that one"."""
    words = (found["words"] or "").lower()
    if not words or found["times"]:
        return False
    if words in ("a", "an"):
        rate = _RATE.search(found.string[max(0, found.start() - 6) : found.start()])
        is_span = _UNITS.get(following, ("", 0))[0] == "s" and len(following) > 2 and following != "second"
        return not is_span or (rate is not None and not rate[0].startswith("is"))
    return following not in _UNITS and (words == "one" or words.startswith("half") or not following)


def _singular(noun: str) -> str:
    return (
        f"{noun[:-3]}y" if noun.endswith("ies") else noun if noun.endswith("ss") else noun.removesuffix("s")
    )


def _rounded(value: float) -> float:
    # So that 1100 ms and 1.1 s compare as equal.
    return float(f"{value:.12g}")
