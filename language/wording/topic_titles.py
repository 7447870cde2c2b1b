"""Naming a topic as a person would, from a few samples of what was said of it."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import chain, pairwise

from nucleate.language.embedding.word_bags import CACHED_WORDS, UNKNOWN_TOPICALITY, topicality, weight_of
from nucleate.language.lexicon import stem

BREAK = ","
KEY_WORDS = 4
SECOND_SHARE = 0.6
"""A second subject makes the title only with this share of the first one's weight."""

SECOND_TOPICALITY = 0.45
"""A second subject needs this topicality. One that was said only once needs more than an unknown word has."""

SAME_START = 5
"""Words that start with the same so many letters are one subject: "healthier" adds nothing to "health"."""

PHRASE_SHARE = 0.4
"""A word is given with its neighbour if it has that one this often."""

CURRENT_TITLE_BONUS = 1.25


def sample_of(words: Sequence[str], content: Collection[str], most: int) -> str:
    """The content words in order, with `BREAK` wherever other words stood between them."""
    kept: list[str] = []
    apart = False
    for word in words:
        if word in content or (word := word.removesuffix("'s")) in content:
            kept += (BREAK, word) if apart and kept else (word,)
        apart = word not in content
    return " ".join(kept[:most])


def words_in(sample: str) -> list[str]:
    return [word for word in sample.split() if word != BREAK]


def name_topic(samples: Iterable[str], before: Sequence[str] = ()) -> tuple[list[str], tuple[str, ...]]:
    """One or two phrases for a title, and the topic's key words. Those in `before` are favoured."""
    runs = [sample.split() for sample in samples]
    counts, current = Counter(chain.from_iterable(map(dict.fromkeys, runs))), before[:2]
    counts.pop(BREAK, None)
    weights: dict[str, float] = {}
    forms: dict[str, str] = {}
    for word, count in counts.most_common()[: 3 * KEY_WORDS if len(runs) > 1 else None]:
        root, score = _stem_and_score(word)
        form = forms.setdefault(root, word)
        weights[form] = weights.get(form, 0.0) + count * (
            score * CURRENT_TITLE_BONUS if word in current else score
        )
    best = sorted(weights, key=weights.__getitem__, reverse=True)[:KEY_WORDS]
    if not best:
        return [], ()
    first = _phrase(best[0], runs, counts[best[0]])
    seconds = [
        word
        for word in best
        if weights[word] >= SECOND_SHARE * weights[best[0]]
        and not any(word.startswith(each[:SAME_START]) for each in first)
        and topicality(word) > (UNKNOWN_TOPICALITY if counts[word] == 1 else SECOND_TOPICALITY)
    ]
    return [" ".join(first), *(seconds[:1] if len(first) == 1 else ())], tuple(best)


@lru_cache(maxsize=CACHED_WORDS)
def _stem_and_score(word: str) -> tuple[str, float]:
    """A word's stem, and how good a title the word makes."""
    return stem(word), (0.2 + topicality(word)) * (1 + weight_of(word))


def _phrase(word: str, runs: list[list[str]], count: int) -> tuple[str, ...]:
    beside = chain.from_iterable([pairwise(run) for run in runs if word in run])
    pairs = [pair for pair in beside if word in pair and BREAK not in pair]
    pair = max(pairs, key=pairs.count, default=(word, word))
    usual = pairs.count(pair) >= max(min(2, len(runs)), PHRASE_SHARE * count)
    return pair if usual and pair[0] != pair[1] else (word,)
