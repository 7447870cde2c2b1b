"""Parsing a query into its weighted terms, the speakers that it names, and the times that it names."""

import re
from collections.abc import Collection
from dataclasses import replace
from datetime import datetime
from typing import Literal, NamedTuple

from nucleate.graph.recall.search import tuning
from nucleate.graph.recall.search.corpus import Corpus, digest_of
from nucleate.graph.recall.search.postings import Postings, key_of
from nucleate.language import TimeMention, find_times
from nucleate.language.lexicon import EMPTY_WORDS, FUNCTION_WORDS
from nucleate.language.text import READ_CHARACTERS, literals_of, split_words

Mode = Literal["keyword", "semantic", "hybrid"]

CHANNELS = (
    "words",  # the query's words, by root
    "exact",  # the very text, every content word, or a rare name or code
    "related",  # words whose vectors are near those of the query's words
    "meaning",  # the document's vector
    "neighbours",  # words and meaning of the turns around it
    "speaker",  # said by someone whom the query names
    "time",  # said in or soon after a time that the query names
    "dating",  # has a word of time, when the query is about one
    "novelty",  # brings up words that have not been used lately
    "personal",  # in the first person
    "hint",
    "thread",
)

_OFF_BY_MODE = {
    "keyword": {"related", "meaning"},
    "semantic": {"words", "exact"},
    "hybrid": set(),
}

REFERS_BACK = frozenset(
    {"he", "her", "him", "his", "it", "it's", "its", "she", "that", "their", "them", "there", "they", "those"}
)

ASKS_WHEN = re.compile(r"^\W*when\b|\bhow long\b|\b(?:what|which) (?:year|month|week|day|date|time)\b", re.I)


class QueryTerm(NamedTuple):
    """A word to look for."""

    word: str
    weight: float
    is_content: bool
    """Only a content term can lift a document over the relevance floor. The others affect the order."""

    hinted: bool = False


class Query(NamedTuple):
    terms: list[QueryTerm]
    has_topic: bool
    """False if the query has only names, times, small talk and function words."""

    names: list[str]
    times: list[TimeMention]
    about_time: bool
    digest: int
    channels: Collection[str]
    """Those of `CHANNELS` to search with."""


def channels_for(mode: Mode, without: Collection[str]) -> frozenset[str]:
    """Return the channels that a mode uses, except those in `without`."""
    if mode not in _OFF_BY_MODE:
        raise ValueError(f"There is no search mode {mode!r}. Choose from {', '.join(_OFF_BY_MODE)}.")
    if unknown := sorted(set(without).difference(CHANNELS)):
        raise ValueError(f"There is no search channel {unknown[0]!r}. Choose from {', '.join(CHANNELS)}.")
    return frozenset(CHANNELS).difference(without, _OFF_BY_MODE[mode])


def read_query(text: str, hint: str, now: datetime, corpus: Corpus, channels: Collection[str]) -> Query:
    """Parse a query. `hint` is the recent text of the thread.

    The hint affects only the order, unless the query refers back to it ("how much was it?").
    """
    text = text[:READ_CHARACTERS]
    words = split_words(text) + literals_of(text)
    names = _names_in(text, words, corpus) if "speaker" in channels else []
    times = _times_in(text, now) if "time" in channels else []
    names_and_times = {*names, *(word for time in times for word in split_words(time.text))}
    terms = _query_terms(words, names_and_times, corpus.postings)
    if "hint" in channels and hint:
        is_specific = bool(times) or any(each.is_content for each in terms)
        on_its_own = is_specific and REFERS_BACK.isdisjoint(words)
        terms += _hint_terms(hint, terms, corpus, is_content=not on_its_own)
    has_topic = any(each.is_content for each in terms)
    if not has_topic:
        terms = _literal_terms(words, names_and_times, corpus.postings)
    about_time = bool(times or ASKS_WHEN.search(text[: tuning.TIME_CHARACTERS]))
    return Query(terms, has_topic, names, times, about_time, digest_of(text), channels)


def _names_in(text: str, words: list[str], corpus: Corpus) -> list[str]:
    """A name that is also a common word, such as Will, counts only with a capital inside the sentence."""
    plain = dict.fromkeys(word.removesuffix("'s") for word in words)
    names = [word for word in plain if word in corpus.by_name]
    return [name for name in names if name not in EMPTY_WORDS or f" {name.title()}" in text]


def _times_in(text: str, now: datetime) -> list[TimeMention]:
    mentions = find_times(text[: tuning.TIME_CHARACTERS], now, prefer="past")
    return [
        # "Until March" includes March, and "before March" does not.
        replace(each, end=each.start) if text[: each.span[0]].lower().endswith("before ") else each
        for each in mentions
        if each.dated and each.rule is None
    ]


def _query_terms(words: list[str], names_and_times: Collection[str], postings: Postings) -> list[QueryTerm]:
    terms = []
    for word in _distinct(
        [word for word in words if word not in FUNCTION_WORDS], postings, tuning.QUERY_WORDS
    ):
        if word.removesuffix("'s") in names_and_times:
            terms.append(
                QueryTerm(word, tuning.NAME_OR_TIME_WEIGHT * postings.rarity(word), is_content=False)
            )
        elif word in EMPTY_WORDS:
            terms.append(QueryTerm(word, tuning.SMALL_TALK_WEIGHT * postings.rarity(word), is_content=False))
        else:
            terms.append(QueryTerm(word, postings.rarity(word), is_content=True))
    return terms


def _hint_terms(hint: str, own: list[QueryTerm], corpus: Corpus, *, is_content: bool) -> list[QueryTerm]:
    postings, taken = corpus.postings, {key_of(each.word) for each in own}
    words = [
        word
        for word in split_words(hint[-tuning.HINT_CHARACTERS :])
        if word not in EMPTY_WORDS and word not in corpus.by_name and key_of(word) not in taken
    ]
    rarities = {word: postings.rarity(word) for word in _distinct(words[::-1], postings, tuning.HINT_WORDS)}
    total = tuning.HINT_SHARE * (sum(each.weight for each in own) or 1)
    return [
        QueryTerm(word, total * rarity / sum(rarities.values()), is_content, hinted=True)
        for word, rarity in rarities.items()
    ]


def _literal_terms(words: list[str], names_and_times: Collection[str], postings: Postings) -> list[QueryTerm]:
    """A query with no topic is searched for as it stands, so each of its words counts as content."""
    words = [word for word in words if word not in FUNCTION_WORDS or word in names_and_times] or words
    return [
        QueryTerm(word, postings.rarity(word), True)
        for word in _distinct(words, postings, tuning.QUERY_WORDS)
    ]


def _distinct(words: list[str], postings: Postings, most: int) -> list[str]:
    """Keep one word for each root. If there are too many, keep the rarest of those in the index."""
    distinct = list({key_of(word): word for word in words}.values())
    if len(distinct) > most:
        distinct.sort(key=lambda word: (word not in postings, -postings.rarity(word)))
    return distinct[:most]
