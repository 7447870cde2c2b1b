"""The part of each sentence that its writer asserts, as tokens."""

from collections.abc import Iterator
from itertools import pairwise

from nucleate.language.reader.claims.lexicon import (
    CONTRACTIONS,
    DOUBTS,
    QUESTION_WORDS,
    RETRACTIONS,
    SETTINGS,
)
from nucleate.language.reader.cues import Cues
from nucleate.language.text import MARGIN, Tokens, plain_text, split_sentences, tokenize

LONGEST_SENTENCE = 120
"""In tokens. What runs on for longer is cut there."""

PAUSES = frozenset(",;:-\u2013\u2014(")

_AFTER_IS = frozenset(("a", "an", "in", "on", "at", "under", "behind", "allergic", "called", "not", "sore"))
_AFTER_HAS = frozenset(("got", "moved", "gone", "been"))
_UNASSERTED = DOUBTS | SETTINGS | RETRACTIONS
_WARNINGS = frozenset(entry.split()[-1] for entry in _UNASSERTED)
_JOINED = frozenset(CONTRACTIONS)
_ASKS = QUESTION_WORDS - {"and", "any", "wbu", "hbu", "when"}


def assertions_in(text: str, cues: Cues) -> Iterator[tuple[Tokens, int]]:
    """Each sentence that holds a cue, and the token before which a clause must start to be asserted."""
    text = plain_text(text)
    if not cues.are_in(text):
        return
    quoted = False
    sentences = split_sentences(text)
    for sentence in sentences:
        if not quoted and (len(sentences) == 1 or cues.are_in(sentence)):
            tokens = _spelled_out(tokenize(sentence), "'s" in sentence or "'S" in sentence)
            yield tokens, min(_asserted_until(tokens.lower), LONGEST_SENTENCE)
        quoted ^= sentence.count('"') % 2 == 1


def _spelled_out(tokens: Tokens, has_clitic: bool) -> Tokens:
    if not has_clitic and _JOINED.isdisjoint(tokens.lower):
        return tokens
    written = ["\n"]
    for token, (word, following) in zip(tokens.written[1:], pairwise(tokens.lower[1:]), strict=False):
        if word in CONTRACTIONS:
            written += CONTRACTIONS[word]
        elif (following in _AFTER_IS or following in _AFTER_HAS) and word.endswith("'s"):
            written += (token[:-2], "is" if following in _AFTER_IS else "has")
        else:
            written.append(token)
    written.append("\n")
    return Tokens.of(written)


def _asserted_until(lower: list[str]) -> int:
    stop = lower.index('"') if '"' in lower else len(lower) - MARGIN
    if "?" in lower:
        stop = min(stop, _start_of_question(lower))
    elif lower[MARGIN] in _ASKS and lower[MARGIN + 1] in ("you", "u", "i", "we"):
        return 0
    if _WARNINGS.isdisjoint(lower):
        return stop
    clause = 0
    for at, word in enumerate(lower):
        if word in PAUSES or word in ("but", "so", "and"):
            clause = at
        elif word in _WARNINGS:
            pair = f"{lower[at - 1]} {word}"
            ends_clause = not lower[at + 1].isalpha()
            if word in RETRACTIONS or (ends_clause and (pair in RETRACTIONS or word in DOUBTS)):
                return 0
            if word == "when" and lower[at + 2] in ("was", "were"):
                stop = min(stop, clause)
            elif word in _UNASSERTED or pair in DOUBTS:
                stop = min(stop, at if word in SETTINGS else clause)
    return stop


def _start_of_question(lower: list[str]) -> int:
    """Only "I live here, what about you?" asserts something: "I live here, right?" does not."""
    if lower[MARGIN] in _ASKS:
        return 0
    asks = (at for at, word in enumerate(lower[:-2]) if word in PAUSES and lower[at + 1] in QUESTION_WORDS)
    return next((at for at in asks if not {"i", "we", "not"} & set(lower[at : at + 4])), 0)
