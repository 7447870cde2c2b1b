"""Read a query: what it is about, whom it names, and when."""

from collections.abc import Collection
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from nucleate.graph.recall.search import terms, tuning
from nucleate.graph.recall.search.corpus import Corpus
from nucleate.graph.recall.search.postings import Postings, key_of
from nucleate.graph.recall.search.terms import digest_of
from nucleate.language import TimeMention, find_times
from nucleate.language.lexicon import EMPTY_WORDS, FUNCTION_WORDS
from nucleate.language.text import READ_CHARACTERS, literals_of, split_words


class QueryTerm(NamedTuple):
    """A word to look for."""

    word: str
    weight: float
    telling: bool
    """Whether it can lift a document over the relevance floor. The others only affect the order."""
    hinted: bool = False


class Query(NamedTuple):
    sought: list[QueryTerm]
    has_topic: bool
    """False when there is nothing to go by but names, times, small talk and function words."""
    names: list[str]
    times: list[TimeMention]
    about_time: bool
    digest: int


def read_query(text: str, hint: str, now: datetime, catalogue: Corpus, channels: Collection[str]) -> Query:
    text = text[:READ_CHARACTERS]
    words = split_words(text) + literals_of(text)
    names = _names_in(text, words, catalogue) if "speaker" in channels else []
    times = _times_in(text, now) if "time" in channels else []
    asides = {*names, *(word for time in times for word in split_words(time.text))}
    sought = _sought(words, asides, catalogue.postings)
    if "hint" in channels and hint:
        is_specific = bool(times) or any(each.telling for each in sought)
        on_its_own = is_specific and terms.REFERS_BACK.isdisjoint(words)
        sought += _hinted(hint, sought, catalogue, telling=not on_its_own)
    has_topic = any(each.telling for each in sought)
    if not has_topic:
        sought = _last_resort(words, asides, catalogue.postings)
    about_time = bool(times or terms.ASKS_WHEN.search(text[: tuning.TIME_CHARACTERS]))
    return Query(sought, has_topic, names, times, about_time, digest_of(text))


def _names_in(text: str, words: list[str], catalogue: Corpus) -> list[str]:
    """A name that is also a common word, such as Will, counts only with a capital inside the sentence."""
    plain = dict.fromkeys(word.removesuffix("'s") for word in words)
    names = [word for word in plain if word in catalogue.by_name]
    return [name for name in names if name not in EMPTY_WORDS or f" {name.title()}" in text]


def _times_in(text: str, now: datetime) -> list[TimeMention]:
    mentions = find_times(text[: tuning.TIME_CHARACTERS], now, prefer="past")
    return [
        # "Until March" includes March, and "before March" does not.
        replace(each, end=each.start) if text[: each.span[0]].lower().endswith("before ") else each
        for each in mentions
        if each.dated and each.rule is None
    ]


def _sought(words: list[str], asides: Collection[str], postings: Postings) -> list[QueryTerm]:
    sought = []
    for word in _distinct(
        [word for word in words if word not in FUNCTION_WORDS], postings, tuning.QUERY_WORDS
    ):
        if word.removesuffix("'s") in asides:
            sought.append(QueryTerm(word, tuning.ASIDE_WEIGHT * postings.rarity(word), telling=False))
        elif word in EMPTY_WORDS:
            sought.append(QueryTerm(word, tuning.SMALL_TALK_WEIGHT * postings.rarity(word), telling=False))
        else:
            sought.append(QueryTerm(word, postings.rarity(word), telling=True))
    return sought


def _hinted(hint: str, own: list[QueryTerm], catalogue: Corpus, *, telling: bool) -> list[QueryTerm]:
    postings, taken = catalogue.postings, {key_of(each.word) for each in own}
    words = [
        word
        for word in split_words(hint[-tuning.HINT_CHARACTERS :])
        if word not in EMPTY_WORDS and word not in catalogue.by_name and key_of(word) not in taken
    ]
    rarities = {word: postings.rarity(word) for word in _distinct(words[::-1], postings, tuning.HINT_WORDS)}
    total = tuning.HINT_SHARE * (sum(each.weight for each in own) or 1)
    return [
        QueryTerm(word, total * rarity / sum(rarities.values()), telling, hinted=True)
        for word, rarity in rarities.items()
    ]


def _last_resort(words: list[str], asides: Collection[str], postings: Postings) -> list[QueryTerm]:
    """With no topic, the query is taken at its word."""
    words = [word for word in words if word not in FUNCTION_WORDS or word in asides] or words
    return [
        QueryTerm(word, postings.rarity(word), True)
        for word in _distinct(words, postings, tuning.QUERY_WORDS)
    ]


def _distinct(words: list[str], postings: Postings, most: int) -> list[str]:
    """One word for each root. Of too many, keep the rarest that the index has."""
    distinct = list({key_of(word): word for word in words}.values())
    if len(distinct) > most:
        distinct.sort(key=lambda word: (word not in postings, -postings.rarity(word)))
    return distinct[:most]
