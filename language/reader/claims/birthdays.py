"""Readers of an age, a day of the year and a year."""

import re

from nucleate.language.lexicon import NUMERALS
from nucleate.language.reader.claims.lexicon import SINGULARS
from nucleate.language.reader.claims.tastes import Spans
from nucleate.language.text import Tokens

OLDEST = 110
"""In years."""

_DAY = re.compile(r"\d{1,2}(?:st|nd|rd|th)?")


def year(tokens: Tokens, at: int) -> Spans:
    return [(at, at + 1)] if re.fullmatch(r"(?:19|20)\d\d", tokens.lower[at]) else []


def age(tokens: Tokens, at: int) -> Spans:
    lower = tokens.lower
    word, after = lower[at], lower[at + 1]
    years = int(word) if word.isdecimal() and len(word) < 4 else NUMERALS.get(word.partition("-")[0], 0)
    told = after in ("years", "year") and lower[at + 2] == "old"
    ends = after in (".", ",", "!", "\n", "and", "now", "today", "yesterday", "last", "btw")
    # A small bare number is more often a score or a place in a queue.
    likely = years > 12 or lower[at - 1] == "turned" or lower[at - 1] == "is"
    return [(at, at + 1)] if 0 < years <= OLDEST and (told or (ends and likely and years < 100)) else []


def date(tokens: Tokens, at: int) -> Spans:
    lower = tokens.lower
    at += lower[at] in ("on", "in")
    at += lower[at] == "the"
    stop = at
    while stop - at < 3 and (
        lower[stop] in SINGULARS["months"] or lower[stop] in ("of", "the") or _DAY.fullmatch(lower[stop])
    ):
        stop += 1
    while stop > at and lower[stop - 1] in ("of", "the"):
        stop -= 1
    return [] if SINGULARS["months"].isdisjoint(lower[at:stop]) else [(at, stop)]
