"""Finding what "it", "them" or "her" stands for in an English task, in the words that came before."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from nucleate.language.embedding.word_bags import content_words_in, topicality
from nucleate.language.lexicon import EMPTY_WORDS, base_of, entries
from nucleate.language.reader.names.lexicon import GIVEN_NAMES, PARENTS, ROLES
from nucleate.language.text import SentenceEnd, split_sentences

SEARCHED_CHARACTERS = 300
THING_WORDS = 3
LEAST_TOPICALITY = 0.3

PRONOUN = re.compile(
    r"\b(?:it|them|him|(?:her|that|this|those|these|one|more|some)"
    r"(?=$|\s(?:a|an|the|to|for|from|at|on|in|with|about|up|out|off|over|back|again|if|and)\b))(?![\w'])",
    re.IGNORECASE,
)
"""Some of these are pronouns only if no noun follows: "call her", but not "call her dentist"."""

POINTER = re.compile(
    r"\b(?:it|that|them|this(?! (?:morning|afternoon|evening|week|month|\w+day)))\b", re.IGNORECASE
)
STAND_IN = re.compile(r"\bdo (?:it|that|this|so)\b", re.IGNORECASE)
ADVICE = re.compile(
    r"\byou(?: should| could| must| ought to| need to| have to| (?:may|might) want to|['\u2019]d better)"
    r"(?: \w+ly| also| just)? (?!not\b)([^.,;:!?\n]+)",
    re.IGNORECASE,
)
NOUN_PHRASE = re.compile(
    r"\b(?P<determiner>the|my|our|your|his|her|their|that|those|these|an?|of|some|no)\s"
    r"(?=(?P<words>[\w'\u2019 -]+))",
    re.IGNORECASE,
)
PARTICLES = entries("about at for into on out to up with")
PEOPLE = ROLES | PARENTS
PLACING = entries("at by from in near on to under with")


class Named(NamedTuple):
    phrase: str
    rank: tuple[bool, bool, int]
    """A pronoun seldom means a place, prefers "the" to "a", and otherwise takes the last thing named."""


def with_referent(task: str, earlier: Sequence[str]) -> str:
    """Replace a pronoun: "take them back" after "the new boots pinch" gives "take the new boots back"."""
    if not (pronoun := lone_pronoun(task)):
        return task
    word = pronoun[0].lower()
    if not (referent := referent_of(word, earlier)) or referent.lower() in task.lower():
        return task
    if word in ("more", "some", "one"):
        referent = f"{'a' if word == 'one' else word} {referent.partition(' ')[2]}"
    return task[: pronoun.start()] + referent + task[pronoun.end() :]


def topic_referred_to(clause: str, title: str, earlier: Sequence[str]) -> str:
    """The title for "remind me about that" or "remind me to do it". It is empty if the clause says more."""
    pronoun = POINTER.search(title or clause)
    if not pronoun or content_words_in(title):
        return ""
    referent = referent_of("them", earlier) or ""
    return referent[:1].upper() + referent[1:]


def advised_task(earlier: Sequence[str]) -> str | None:
    """What "do that" means after "you should back up your laptop": the latest thing that was advised."""
    for text in earlier:
        if advised := ADVICE.findall(text[-SEARCHED_CHARACTERS:]):
            return str(advised[-1]) if content_words_in(advised[-1].partition(" ")[2]) else None
    return None


def lone_pronoun(task: str) -> re.Match[str] | None:
    """The pronoun that is the verb's object, in a task that names little else."""
    found = PRONOUN.search(task)
    if not found or len(content_words_in(task.partition(" ")[2])) > 1:
        return None
    between = task[: found.start()].lower().split()[1:]
    return found if PARTICLES.issuperset(between) and len(between) <= 1 else None


def referent_of(pronoun: str, earlier: Sequence[str]) -> str | None:
    """The likeliest thing or person that fits the pronoun, in the latest sentence that names any."""
    for text in earlier:
        for sentence in reversed(split_sentences(text[-SEARCHED_CHARACTERS:], SentenceEnd.ANY_MARK)):
            if fitting := [each for each in _named_in(sentence) if _fits(pronoun, each.phrase)]:
                return max(fitting, key=lambda each: each.rank).phrase
    return None


def _named_in(sentence: str) -> Iterator[Named]:
    for found in NOUN_PHRASE.finditer(sentence):
        determiner = found["determiner"].lower()
        is_place = not PLACING.isdisjoint(sentence[: found.start()].lower().split()[-1:])
        rank = not is_place, determiner not in ("a", "an"), found.start()
        first, *rest = found["words"].split() or [""]
        words = [first, *takewhile(_continues_a_noun, rest[: THING_WORDS - 1])]
        # A noun ends at its plural, as in "the boots pinch", or before a verb in -s, as in "the tap drips".
        plural = next((at for at, word in enumerate(words) if _is_plural(word)), len(words))
        for phrase in (" ".join(words[:stop]).removesuffix("'s") for stop in (plural + 1, plural)):
            if first.lower() not in EMPTY_WORDS and _is_topical(phrase):
                yield Named(f"{determiner if determiner in ('my', 'our') else 'the'} {phrase}", rank)
    for word in re.findall(r"\w+", sentence):
        if word.lower() in PARENTS or (word.lower() in GIVEN_NAMES and word.istitle()):
            yield Named(word, (True, True, 0))


def _continues_a_noun(word: str) -> bool:
    lower = word.lower()
    return lower not in EMPTY_WORDS and not base_of(lower) and not lower.endswith(("ed", "ly"))


def _is_plural(word: str) -> bool:
    return word.endswith("s") and not word.endswith(("ss", "'s", "us", "is", "as"))


def _fits(pronoun: str, phrase: str) -> bool:
    head = phrase.rpartition(" ")[2].lower()
    person = head in PEOPLE or " " not in phrase
    if pronoun in ("him", "her"):
        return person
    if pronoun in ("it", "that", "this", "one"):
        return not person and not _is_plural(head)
    return " " in phrase


def _is_topical(phrase: str) -> bool:
    return any(topicality(word) >= LEAST_TOPICALITY for word in content_words_in(phrase))
