"""A reader for each kind of object. Each gives the spans of its values, or none if it finds another kind."""

import re
from collections.abc import Callable

from nucleate.language.lexicon import FUNCTION_WORDS, NUMERALS
from nucleate.language.reader.claims.clauses import LONGEST_SENTENCE, name_at
from nucleate.language.reader.claims.lexicon import NOUNS, SINGULARS
from nucleate.language.reader.claims.phrases import Spans, end_of_noun, preference, stops_at, taste
from nucleate.language.reader.names.lexicon import ANYWHERE, LABELS, NEVER, is_common
from nucleate.language.text import Tokens

OLDEST = 110
"""In years."""

_DAY = re.compile(r"\d{1,2}(?:st|nd|rd|th)?")

Reader = Callable[[Tokens, int], Spans]

_SMALL_COUNTS = frozenset(NUMERALS).union(("a", "an"), map(str, range(1, 13)))
_OWNED = NOUNS["pets"] | NOUNS["vehicles"] | NOUNS["belongings"]
_UNOWNED = NOUNS["abstractions"] - _OWNED


_ARTICLES = frozenset(("a", "an", "the"))


def _year(tokens: Tokens, at: int) -> Spans:
    return [(at, at + 1)] if re.fullmatch(r"(?:19|20)\d\d", tokens.lower[at]) else []


def _age(tokens: Tokens, at: int) -> Spans:
    lower = tokens.lower
    word, after = lower[at], lower[at + 1]
    years = int(word) if word.isdecimal() and len(word) < 4 else NUMERALS.get(word.partition("-")[0], 0)
    explicit = after in ("years", "year") and lower[at + 2] == "old"
    ends = after in (".", ",", "!", "\n", "and", "now", "today", "yesterday", "last", "btw")
    # A small bare number is more often a score or a place in a queue.
    likely = years > 12 or lower[at - 1] == "turned" or lower[at - 1] == "is"
    return [(at, at + 1)] if 0 < years <= OLDEST and (explicit or (ends and likely and years < 100)) else []


def _date(tokens: Tokens, at: int) -> Spans:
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


def _proper(tokens: Tokens, at: int) -> Spans:
    """A name by its capitals or, where the writer uses none, by being no everyday word."""
    written, lower = tokens
    first = at + (lower[at] == "the")
    stop = first
    if written[first][0].isupper() and not written[at - 1].isupper():
        while written[stop][0].isupper() and lower[stop] not in NEVER and not stops_at(lower, stop):
            joined = lower[stop + 1] in ("of", "&", "upon") or (lower[stop], lower[stop + 1]) == ("st", ".")
            stop += 2 if joined and written[stop + 2][0].isupper() else 1
        if end_of_noun(lower, stop) > stop and lower[stop] not in FUNCTION_WORDS:
            return []
    else:
        stop = end_of_noun(lower, first)
        odd = first == at and stop - at < 3 and not any(is_common(word) for word in lower[at:stop])
        if ANYWHERE.get(" ".join(lower[first:stop]), "place" if odd else None) != "place":
            return []
    last = lower[stop - 1]
    unfit = last in NOUNS["abstractions"] or last in NEVER or not lower[first][0].isalpha()
    return [(at, stop)] if stop > first and not unfit else []


def _headed_by(nouns: frozenset[str], starts: frozenset[str] | None = None) -> Reader:
    """A reader of noun phrases that end in one of some nouns, and start with one of some words."""

    def read(tokens: Tokens, at: int) -> Spans:
        lower = tokens.lower
        if starts is not None and lower[at] not in starts:
            return []
        stop = end_of_noun(lower, at + (lower[at] == "one"))
        if stop == at or lower[stop - 1] not in nouns or lower[stop - 2] in SINGULARS["idioms"]:
            return []
        if lower[at] == "no" or lower[stop] == "of" or not FUNCTION_WORDS.isdisjoint(lower[at + 1 : stop]):
            return []
        listed = lower[stop] == "and" or (lower[stop] == "," and "and" in lower[stop : stop + 8])
        following = stop + 1 + (lower[stop + 1] == "and")
        more = read(tokens, following) if listed and stop < LONGEST_SENTENCE else []
        return [(at, stop), *more]

    return read


def _either(*readers: Reader) -> Reader:
    return lambda tokens, at: next((spans for read in readers if (spans := read(tokens, at))), [])


def _place(tokens: Tokens, at: int) -> Spans:
    lower = tokens.lower
    stop = end_of_noun(lower, at)
    if lower[at] in ("a", "an") and lower[stop - 1] in NOUNS["dwellings"] and lower[stop] in ("in", "called"):
        at = stop + 1
    spans = _proper(tokens, at)
    return [] if spans and lower[spans[0][1] - 1].endswith("'s") else spans


def _shared_home(tokens: Tokens, at: int) -> Spans:
    stop = end_of_noun(tokens.lower, at)
    return _place(tokens, stop + 1) if stop > at and tokens.lower[stop] == "in" else []


def _role(tokens: Tokens, at: int) -> Spans:
    lower = tokens.lower
    stop = end_of_noun(lower, at)
    fits = lower[at] in ("a", "an") and stop > at + 1 and lower[stop - 1] not in ("team", "pair", "group")
    return [(at, stop)] if fits or (stop > at and lower[stop - 1] in NOUNS["occupations"]) else []


def _occupation(tokens: Tokens, at: int) -> Spans:
    lower = tokens.lower
    stop = end_of_noun(lower, at) if lower[at] in ("a", "an") else at
    if stop == at or lower[stop - 1] not in SINGULARS["occupations"] or lower[stop] == "of":
        return []
    figurative = lower[stop : stop + 2] == ["at", "heart"]
    return [] if figurative or not SINGULARS["judgements"].isdisjoint(lower[at:stop]) else [(at, stop)]


def _school(tokens: Tokens, at: int) -> Spans:
    spans = _proper(tokens, at)
    if not spans or tokens.lower[at - 1] == "at":
        return spans
    words = tokens.lower[at : spans[0][1]]
    return spans if len(words) > 1 and not NOUNS["schools"].isdisjoint(words) else []


def _property(tokens: Tokens, at: int) -> Spans:
    lower = tokens.lower
    stop = end_of_noun(lower, at)
    owned = (
        lower[at] in _SMALL_COUNTS
        or lower[at] in ("my", "our")
        or (lower[at] == "the" and lower[stop - 1] in _OWNED)
    )
    if not owned or stop < at + 2 or lower[stop] == "of" or lower[stop - 1] in _UNOWNED:
        return []
    return [(at + (lower[at] in ("my", "our", "the")), stop)]


def _allergy(tokens: Tokens, at: int) -> Spans:
    lower = tokens.lower
    stop = end_of_noun(lower, at)
    named = stop > at + 1 and lower[stop - 1] in ("allergy", "intolerance", "intolerant")
    vague = lower[stop - 2] in ("a", "an", "food", "bad", "severe", "mild", "seasonal") or lower[at] == "no"
    return [(stop - 2, stop - 1)] if named and not vague else []


def _diet(tokens: Tokens, at: int) -> Spans:
    lower = tokens.lower
    return [(at, at + 1)] if lower[at] in SINGULARS["diets"] and end_of_noun(lower, at) == at + 1 else []


def _name(tokens: Tokens, at: int) -> Spans:
    stop = name_at(
        tokens, at, expected=tokens.lower[at - 1] in ("called", "named") or "name" in tokens.lower[at - 2]
    )
    ends = end_of_noun(tokens.lower, stop) == stop and not tokens.lower[stop - 1].endswith("'s")
    return [(at, stop)] if stop > at and ends else []


def _spot(tokens: Tokens, at: int) -> Spans:
    lower = tokens.lower
    stop = end_of_noun(lower, at)
    if (
        stop > at + 1
        and lower[stop - 2] in LABELS
        and (lower[stop - 1][0].isdigit() or lower[stop - 1] in NUMERALS)
    ):
        return [(at, stop)]
    if (
        stop == at
        or lower[stop - 1] not in NOUNS["spots"]
        or (stop == at + 1 and lower[at] in ("case", "study"))
    ):
        return []
    further = end_of_noun(lower, stop + 1) if lower[stop] in ("of", "in", "by", "under", "on") else stop
    return [(at, further if further > stop + 1 and lower[further - 1] in NOUNS["spots"] else stop)]


def _nothing(tokens: Tokens, at: int) -> Spans:
    return [(at, at)] if end_of_noun(tokens.lower, at) == at and tokens.lower[at] != "of" else []


READERS: dict[str, Reader] = {
    "age": _age,
    "allergy": _allergy,
    "date": _date,
    "diet": _diet,
    "employer": _either(_proper, _headed_by(NOUNS["workplaces"], _ARTICLES)),
    "field": _headed_by(NOUNS["fields"] | SINGULARS["languages"] | NOUNS["games"]),
    "food": _headed_by(NOUNS["foods"], NOUNS["foods"] | {"red", "spicy", "raw"}),
    "game": _headed_by(NOUNS["games"]),
    "group": _headed_by(SINGULARS["groups"], _ARTICLES),
    "language": _headed_by(SINGULARS["languages"]),
    "name": _name,
    "nothing": _nothing,
    "occupation": _occupation,
    "origin": _either(_year, _place),
    "place": _place,
    "possession": _headed_by(_OWNED | NOUNS["kin"], _SMALL_COUNTS),
    "preference": preference,
    "property": _property,
    "purchase": _headed_by(_OWNED, _SMALL_COUNTS),
    "role": _role,
    "school": _school,
    "shared_home": _shared_home,
    "spot": _spot,
    "taste": taste,
    "vehicle": _headed_by(NOUNS["vehicles"], frozenset(("a", "an"))),
}
