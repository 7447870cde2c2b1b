"""Naming a topic as a person would, from a few samples of what was said of it."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

from nucleate.language.gists import weight_of
from nucleate.language.subjects import UNKNOWN, aptness
from nucleate.language.words import stem

BREAK = ","
KEY_WORDS = 4
SECOND_SHARE = 0.6
"""A second subject makes the title only with this share of the first one's weight."""

SECOND_APTNESS = 0.45
"""And only if it is this likely a subject. One that was said once must be known to be one."""

SAME_START = 5
"""Letters. "Healthier" adds nothing to "health"."""

PHRASE_SHARE = 0.4
"""A word is given with its neighbour if it has that one this often."""

INCUMBENCY = 1.25


def sample_of(words: Sequence[str], telling: Collection[str], most: int) -> str:
    """The telling words in order, with a mark wherever others stood between them."""
    kept = " ".join([word if word in telling else _owner(word, telling) for word in words]).split(BREAK)
    return " ".join(f" {BREAK} ".join([run for run in kept if run.strip()]).split()[:most])


def _owner(word: str, telling: Collection[str]) -> str:
    return word[:-2] if word.endswith("'s") and word[:-2] in telling else BREAK


def words_in(sample: str) -> list[str]:
    return [word for word in sample.split() if word != BREAK]


def name_topic(samples: Iterable[str], before: Sequence[str] = ()) -> tuple[list[str], tuple[str, ...]]:
    """One or two phrases, and the words that the topic is known by. Those from `before` stay if they can."""
    runs = [sample.split() for sample in samples]
    counts = Counter([word for run in runs for word in dict.fromkeys(run) if word != BREAK])
    weights: dict[str, float] = {}
    forms: dict[str, str] = {}
    for word, count in counts.most_common(3 * KEY_WORDS if len(runs) > 1 else None):
        form = forms.setdefault(stem(word), word)
        merit = (0.2 + aptness(word)) * (1 + weight_of(word)) * (INCUMBENCY if word in before[:2] else 1)
        weights[form] = weights.get(form, 0.0) + count * merit
    best = sorted(weights, key=weights.__getitem__, reverse=True)[:KEY_WORDS]
    if not best:
        return [], ()
    first = _phrase(best[0], runs, counts[best[0]])
    seconds = [
        word
        for word in best
        if weights[word] >= SECOND_SHARE * weights[best[0]]
        and not any(word.startswith(each[:SAME_START]) for each in first)
        and aptness(word) > (UNKNOWN if counts[word] == 1 else SECOND_APTNESS)
    ]
    return [" ".join(first), *(seconds[:1] if len(first) == 1 else ())], tuple(best)


def _phrase(word: str, runs: list[list[str]], count: int) -> tuple[str, ...]:
    pairs = Counter([pair for run in runs for pair in pairwise(run) if word in pair and BREAK not in pair])
    for pair, times in pairs.most_common(1):
        if times >= max(min(2, len(runs)), PHRASE_SHARE * count) and pair[0] != pair[1]:
            return pair
    return (word,)
