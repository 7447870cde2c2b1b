"""Which part of a sentence its writer asserts, and the subject and the verbs of each clause in it."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Literal, NamedTuple, TypeVar

from nucleate.language.lexicon import FUNCTION_WORDS, NUMERALS
from nucleate.language.reader.claims.lexicon import (
    ADVERBS,
    CONTRACTIONS,
    DOUBTS,
    FORMS,
    OPENERS,
    QUESTION_WORDS,
    RELATIONS,
    RETRACTIONS,
    SETTINGS,
    SPEAKER,
)
from nucleate.language.reader.cues import Cues
from nucleate.language.reader.names.lexicon import (
    ABBREVIATIONS,
    GIVEN_NAMES,
    HONORIFICS,
    NEVER,
    PARENTS,
    is_common,
)
from nucleate.language.text import MARGIN, Tokens, plain_text, split_sentences, tokenize

LONGEST_SENTENCE = 120
"""In tokens. What runs on for longer is cut there."""

PAUSES = frozenset(",;:-\u2013\u2014(")

_AFTER_IS = frozenset(("a", "an", "in", "on", "at", "under", "behind", "allergic", "called", "not", "sore"))
_AFTER_HAS = frozenset(("got", "moved", "gone", "been"))
_UNASSERTED = DOUBTS | SETTINGS | RETRACTIONS
_UNASSERTED_WORDS = frozenset(entry.split()[-1] for entry in _UNASSERTED)
_JOINED = frozenset(CONTRACTIONS)
_ASKS = QUESTION_WORDS - {"and", "any", "wbu", "hbu", "when"}

LONGEST_PHRASE = 6
LONGEST_SUBJECT = 4
"""Both in words."""

Value = TypeVar("Value")

_BEFORE_A_CLAUSE = PAUSES | {"and", "but", "so", "because", "cos", "cuz", "though", "although"}
_SORTS = frozenset(
    ("little", "big", "older", "younger", "eldest", "oldest", "youngest", "best", "twin", "new")
)
_COUNTS = frozenset(NUMERALS).union(("a",), map(str, range(1, 100)))
_NO_NOUNS = (FUNCTION_WORDS | ADVERBS | frozenset(FORMS) | frozenset(FORMS.values())) - {"work", "drive"}


class Subject(NamedTuple):
    text: str
    kind: Literal["person", "thing", "unsaid"]
    start: int
    stop: int


class Verbs(NamedTuple):
    """The words after a subject, without adverbs and negation, and the token after each."""

    words: list[str]
    stops: list[int]
    denied: bool
    ended: bool

    def matches_in(self, phrases: Mapping[str, Value]) -> Iterator[tuple[Value, int]]:
        """The meaning of each listed phrase that they start with, longest first, and where it stops."""
        words = self.words
        helped = words[:1] == ["have"] or words[:2] == ["be", "feel"]
        for first in (0, 1) if helped else (0,):
            for last in range(len(words), first, -1):
                if (value := phrases.get(" ".join(words[first:last]))) is not None:
                    yield value, self.stops[last - 1]


def assertions_in(text: str, cues: Cues) -> Iterator[tuple[Tokens, int]]:
    """Each sentence that holds a cue, and the token before which a clause must start to be asserted."""
    text = plain_text(text)
    if not cues.are_in(text):
        return
    quoted = False
    sentences = split_sentences(text)
    for sentence in sentences:
        if not quoted and (len(sentences) == 1 or cues.are_in(sentence)):
            tokens = _expand_contractions(tokenize(sentence), "'s" in sentence or "'S" in sentence)
            yield tokens, min(_asserted_until(tokens.lower), LONGEST_SENTENCE)
        quoted ^= sentence.count('"') % 2 == 1


def _expand_contractions(tokens: Tokens, has_clitic: bool) -> Tokens:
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
    if _UNASSERTED_WORDS.isdisjoint(lower):
        return stop
    clause = 0
    for at, word in enumerate(lower):
        if word in PAUSES or word in ("but", "so", "and"):
            clause = at
        elif word in _UNASSERTED_WORDS:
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


def subjects_of(tokens: Tokens, until: int) -> Iterator[Subject]:
    """The subject of each clause that starts before a token."""
    lower = tokens.lower
    done = 0
    for at in [MARGIN, *(at + 1 for at, word in enumerate(lower[:until]) if word in _BEFORE_A_CLAUSE)]:
        opens = at == MARGIN
        while at < until:
            if lower[at] in ("i", "we"):
                break
            if f"{lower[at]} {lower[at + 1]}" in OPENERS:
                at += 1
            elif opens and (dated := _end_of_date(lower, at)):
                at = dated - 1
            elif lower[at] not in OPENERS and lower[at][0].isalnum():
                break
            at += 1
        if done <= at < until:
            subject = _subject_at(tokens, at) or (Subject(SPEAKER, "unsaid", at, at) if opens else None)
            if subject:
                done = subject.stop
                if lower[at - 1] != "and" or not _is_second_of_a_pair(lower, subject):
                    yield subject


def _end_of_date(lower: list[str], at: int) -> int:
    """The token after "in 2019", "last March" or "three weeks ago", or 0."""
    if lower[at] in ("in", "last", "since") and (lower[at + 1] in NEVER or lower[at + 1].isdigit()):
        return at + 2
    return lower.index("ago", at) + 1 if "ago" in lower[at + 2 : at + 5] and lower[at] in _COUNTS else 0


def _is_second_of_a_pair(lower: list[str], subject: Subject) -> bool:
    return subject.text != SPEAKER and lower[subject.stop] in ("are", "have", "live", "work", "love", "like")


def _subject_at(tokens: Tokens, at: int) -> Subject | None:
    lower = tokens.lower
    word = lower[at]
    if word in ("i", "we"):
        return Subject(SPEAKER, "person", at, at + 1)
    if word in ("my", "our", "the") or (word.endswith("'s") and name_at(tokens, at) > at):
        return _owned_at(tokens, at)
    stop = name_at(tokens, at)
    return Subject(tokens.text(at, stop), "person", at, stop) if stop > at else None


def _owned_at(tokens: Tokens, at: int) -> Subject | None:
    lower = tokens.lower
    owner = {"my": "my", "our": "my", "the": "the"}.get(lower[at], tokens.written[at])
    noun = relation_after(lower, at)
    if noun and owner != "the":
        comma = lower[noun + 1] == ","
        stop = name_at(tokens, noun + 1 + comma)
        if stop > noun + 1 + comma and not lower[stop - 1].endswith("'s") and comma == (lower[stop] == ","):
            return Subject(tokens.text(noun + 1 + comma, stop), "person", at, stop + comma)
        if lower[noun + 1] in _NO_NOUNS or not lower[noun + 1].isalpha() or _is_verb(lower[noun + 1]):
            return Subject(" ".join([owner, *lower[at + 1 : noun + 1]]), "person", at, noun + 1)
    stop = at + 1
    while stop - at <= LONGEST_SUBJECT and lower[stop][0].isalnum():
        if (lower[stop] in _NO_NOUNS and lower[stop] != "back") or (stop > at + 1 and _is_verb(lower[stop])):
            break
        stop += 1
    return (
        Subject(" ".join([owner, *tokens.written[at + 1 : stop]]), "thing", at, stop)
        if stop > at + 1
        else None
    )


def _is_verb(word: str) -> bool:
    return word in ("bought", "sold", "quit", "caught", "broke", "came", "grew") or word.endswith("ed")


def relation_after(lower: list[str], at: int) -> int:
    """Where the relation is in "my sister" or "my little sister", or 0."""
    noun = at + 2 if lower[at + 1] in _SORTS else at + 1
    return noun if lower[noun] in RELATIONS else 0


def name_at(tokens: Tokens, at: int, *, expected: bool = False) -> int:
    """The token after a person's name that starts here. Where one is `expected`, any odd word will do."""
    written, lower = tokens
    start = at
    if lower[at] in HONORIFICS:
        start += 2 if lower[at] in ABBREVIATIONS and lower[at + 1] == "." else 1
    stop = start
    while stop - start < 3 and lower[stop][0].isalpha():
        word = lower[stop].removesuffix("'s")
        capital = written[stop].istitle() or (written[stop][0].isupper() and not written[stop].isupper())
        if word in NEVER or word in _NO_NOUNS:
            break
        if not (word in GIVEN_NAMES or (capital and (expected or not is_common(word)))):
            stop += expected and stop == start and not is_common(word)
            break
        stop += 1
        if lower[stop - 1] != word:
            break
    return stop if stop > start else at + (lower[at] in PARENTS)


def verbs_at(lower: list[str], at: int) -> Verbs:
    words: list[str] = []
    stops: list[int] = []
    denied = ended = False
    while len(words) < LONGEST_PHRASE and lower[at][0].isalnum():
        word = lower[at]
        at += 1
        early = not words or words in (["be"], ["have"])
        if (early and (word, lower[at]) == ("no", "longer")) or (
            not words and (word, lower[at]) == ("used", "to")
        ):
            ended = True
            at += 1
        elif early and word == "not":
            denied = True
        elif word not in ADVERBS:
            words.append(FORMS.get(word, word))
            stops.append(at)
        if len(words) == 1 and words[0] in ("be", "have"):
            stops[0] = at
    if denied and ("anymore" in lower[at - len(words) : at + LONGEST_PHRASE] or "longer" in words):
        denied, ended = False, True
    return Verbs(words, stops, denied, ended)
