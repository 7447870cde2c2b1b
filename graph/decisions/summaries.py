"""Parsing and comparing the summaries of positions: their topic, what they choose and what they reject."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from nucleate.graph.decisions import tuning
from nucleate.language.embedding.word_bags import content_words_in, word_similarity
from nucleate.language.lexicon import VERBS, entries, root_of, table
from nucleate.language.text import split_words
from nucleate.schemas import limits

_TABLE = table("positions")
FRAMING, LIMITING, SHIFTING = (entries(_TABLE[name]) for name in ("framing", "limiting", "shifting"))
KINDS, AFTER_NOUNS = entries(_TABLE["kinds"]), entries(_TABLE["after_nouns"])
OPPOSITES = [(entries(one), entries(other)) for one, other in _TABLE["opposites"]]
REJECTING, PHRASE_END, PURPOSE, REASON = (
    re.compile(_TABLE[name], re.IGNORECASE) for name in ("rejecting", "phrase_end", "purpose", "reason")
)
MOST_WORDS = 24

Words = tuple[str, ...]


class ParsedSummary(NamedTuple):
    topic: Words
    kept: Words
    """The words of what it chooses, including those of the topic."""

    rejected: Words
    numbers: frozenset[str]
    plain: frozenset[str]
    """Every word, including function words."""


@lru_cache(maxsize=2048)
def parse_summary(summary: str) -> ParsedSummary:
    """The topic of "quartz countertops for the kitchen" is "kitchen countertops"."""
    statement = REASON.split(summary[: limits.LABEL_CHARACTERS])[0]
    kept, *negated = REJECTING.split(statement)
    rejected = []
    for rest in negated:
        end = PHRASE_END.search(rest)
        rejected.append(rest[: end.start() if end else None])
        kept += rest[end.start() :] if end else ""
    chosen, *purposes = PURPOSE.split(f" {kept}")
    choice, purpose = subjects_in(chosen), subjects_in(" ".join(purposes))
    has_head = len(choice) > 1 or "keep" in split_words(chosen)
    head = things_in(chosen)[-1:] if has_head else () if choice else things_in(" ".join(rejected))[-1:]
    words = split_words(statement)
    numbers = frozenset(word for word in words if word[0].isdigit())
    return ParsedSummary(
        purpose + head, subjects_in(kept), subjects_in(" ".join(rejected)), numbers, frozenset(words)
    )


@lru_cache(maxsize=2048)
def subjects_in(text: str) -> Words:
    """The words that say what a text is about."""
    words = content_words_in(text[: limits.LABEL_CHARACTERS])
    return tuple(
        each for each in words if each not in FRAMING and each not in SHIFTING and not each[0].isdigit()
    )[:MOST_WORDS]


def things_in(text: str) -> Words:
    """`subjects_in` without verbs and words such as "budget", which any two topics may share."""
    return tuple(each for each in subjects_in(text) if each not in LIMITING and each not in VERBS)


def heads_in(text: str) -> Words:
    """The last thing that each phrase names: "sink" and "island" in "move the old sink to the island"."""
    things, heads = things_in(text), [""]
    for word in split_words(text[: limits.LABEL_CHARACTERS]):
        if word in AFTER_NOUNS:
            heads.append("")
        elif word in things and not any(word in side for pair in OPPOSITES for side in pair):
            heads[-1] = word
    return tuple(filter(None, heads))


def roots(words: Iterable[str]) -> set[str]:
    return set(map(root_of, words))


def shared_words(ones: Sequence[str], others: Sequence[str]) -> Words:
    """Those of `ones` that `others` has too, or has a synonym of."""
    return tuple(word for word in ones if word_similarity([word], others) >= tuning.SAME_WORD)


def same_topic(one: Words, other: Words) -> bool:
    """Whether two topics agree: "style" matches "kitchen style", and "kitchen budget" does not."""
    shorter, longer = sorted((one, other), key=len)
    whole = bool(shorter) and shared_words(shorter, longer) == shorter
    return whole and (len(shorter) == len(longer) or bool(shared_words(longer[-1:], shorter)))


def undoes(step: str, title: str, reason: str) -> bool:
    """Whether a step does the opposite to the very thing that a position, or its reason, names."""
    theirs = heads_in(title) + heads_in(reason)
    return undo_each_other(step, title) and word_similarity(heads_in(step)[:1], theirs) >= tuning.CLOSE


def undo_each_other(summary: str, other_summary: str) -> bool:
    one, other = parse_summary(summary).plain, parse_summary(other_summary).plain
    return any(
        ours & doing and theirs & undoing and not (ours & undoing or theirs & doing)
        for doing, undoing in OPPOSITES
        for ours, theirs in ((one, other), (other, one))
    )
