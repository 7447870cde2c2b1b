"""Recognize a trouble by its words, and word it as a line of a to-do list."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from nucleate.language.embedding.word_bags import topicality, vector_of, weight_of
from nucleate.language.lexicon import TROUBLE_NOUNS, base_of, root_of, word_list
from nucleate.language.wording.task_titles import EDGE_MARKS, TITLE_WORDS

ROOTS = frozenset(map(root_of, word_list("troubles").union(TROUBLE_NOUNS)))
LEAST_TOPICALITY = 0.4


def mentions_trouble(tokens: Iterable[str]) -> bool:
    return not ROOTS.isdisjoint(map(root_of, tokens))


def concern_title(mentions: Sequence[Sequence[str]], plainest: str) -> str:
    """A title such as "Look into the knee pain", from the content words of each mention.

    If no thing is named twice, any one word would be a guess, so the plainest mention is quoted. If that
    is too long to quote whole, there is no title yet.
    """
    counts = Counter(word for mention in mentions for word in mention if _is_thing(word))
    recurring = [word for word, count in counts.items() if count > 1]
    thing = max(recurring, key=lambda word: counts[word] * weight_of(word) * topicality(word), default="")
    about = [mention for mention in mentions if thing in mention]
    nouns = [TROUBLE_NOUNS[word] for mention in about for word in mention if word in TROUBLE_NOUNS]
    # A rare word is most often the name of whoever has the trouble.
    if not nouns and vector_of(thing) is None:
        return quoting_title(plainest) if len(plainest.split()) <= TITLE_WORDS else ""
    pairs = Counter(pair for each in about for pair in pairwise(each) if thing in pair)
    names = (" ".join(pair) for pair, count in pairs.items() if count > 1 and {*pair} <= {*recurring})
    return f"Look into the {next(names, thing)} {max(nouns, key=nouns.count, default='problem')}"


def quoting_title(mention: str) -> str:
    words = " ".join(mention.split()[:TITLE_WORDS])
    return f'Look into "{words.strip(EDGE_MARKS)}"'


def _is_thing(word: str) -> bool:
    plain = word.isalpha() and len(word) > 2 and word not in TROUBLE_NOUNS and not base_of(word)
    return plain and topicality(word) >= LEAST_TOPICALITY
