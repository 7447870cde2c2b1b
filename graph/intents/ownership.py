"""Whose a task is, and so whose words may change it.

The networks judge what a clause says, and hardly who says it or whom it is about.
"""

from collections.abc import Iterable, Sequence
from enum import IntEnum, auto
from itertools import pairwise
from typing import NamedTuple

from nucleate.graph.core.speakers import Speakers
from nucleate.graph.core.step import Step
from nucleate.graph.intents.intent import ANY_OWNER, OpenItem, StoredIntent
from nucleate.graph.intents.utterance import Utterance, utterance_of
from nucleate.language.embedding.word_bags import content_words
from nucleate.language.lexicon import VERBS, base_of, root_of
from nucleate.language.reader.acts import LINKS, Clause
from nucleate.language.reader.names.lexicon import GIVEN_NAMES, GREETINGS, PARENTS, ROLES, is_common
from nucleate.language.text import split_words
from nucleate.schemas import Annotation, Chat

SPEAKER = frozenset(("i", "i'm", "im", "i've", "ive", "i'll", "i'd", "we", "we're", "we've", "we'll", "we'd"))
SPEAKERS = frozenset(("my", "mine", "our", "ours"))
TO_SPEAKER = SPEAKERS | {"me", "us"}
HEARER = frozenset(("you", "u", "you're", "you've", "you'll", "you'd"))
HEARERS = frozenset(("your", "ur", "yours"))
THANKS = frozenset(("thanks", "thank", "thx", "ty", "cheers"))
ANYONE = frozenset(("someone", "somebody", "anyone", "anybody", "everyone"))
THIRD_PERSON = frozenset(("he", "she", "he's", "she's", "he'll", "she'll", "they", "they've", "they'll"))
THIRD_PERSONS = frozenset(("his", "her", "their"))
HIRED = frozenset(("they", "they've", "accountant", "landlady", "landlord", "lawyer", "plumber"))
"""What these do, they do for the speaker: "the plumber fixed the tap"."""

DETERMINERS = frozenset(("the", "my", "our"))
PLACEHOLDERS = frozenset(("me", "you", "user", "owner", "human"))
"""A producer's word for the owner, which is no name."""

NOT_ORDERS = frozenset(("need", "have", "want", "think", "feel"))
"""After "don't", these have lost an "I"."""

NEARBY_CLAUSES = 3
POSSESSIVE_REACH = 3
"""In words: "my blood pressure pills"."""


class Say(IntEnum):
    """What a clause may do to a matter."""

    NONE = auto()
    """It tells of someone else's affairs, and is not about this matter at all."""

    MENTION = auto()
    CHANGE = auto()


def name_of(speaker: str | None) -> str:
    name = " ".join(split_words(speaker or "")) or (speaker or ANY_OWNER)
    return ANY_OWNER if name in PLACEHOLDERS else name


def _is_same(name: str, other: str) -> bool:
    """One app knows her as "Ada", another as "Ada L", and a third as "Ada Lovelace"."""
    pairs = enumerate(zip(name.split(), other.split(), strict=False))
    return all(
        one == two or (at and one.isalpha() and (one == two[0] or two == one[0])) for at, (one, two) in pairs
    )


def owners_in(step: Step) -> tuple[str, ...]:
    """Whose task the event raises: its speaker's own, unless it is asked of someone."""
    event = step.event
    if isinstance(event, Annotation):
        return (name_of(event.speaker) if event.role == "user" else ANY_OWNER,)
    if not isinstance(event, Chat):
        return (ANY_OWNER,)
    said, words = utterance_of(step), split_words(event.text)
    own = (name_of(said.speaker),) if said.role == "user" else ()
    if own and any(map(said.asks_for_reminder, said.clauses)):
        return own
    asks = any(_puts_to_another(clause.tokens) for clause in said.clauses)
    if own and not asks and not SPEAKER.isdisjoint(words):
        return own
    opening = next((word for word in words if word not in GREETINGS), "")
    if opening in step.space.single(Speakers).owners:
        return (*own, opening)
    return own if own and not asks else (*own, ANY_OWNER)


def _puts_to_another(tokens: Sequence[str]) -> bool:
    """It does in "can you send it" and "I need you to send it", and does not in "I'll send you the file"."""
    first = next((token for token in tokens if token in SPEAKER | HEARER | ANYONE), "i")
    return first not in SPEAKER or any(
        one in HEARER | ANYONE and two == "to" for one, two in pairwise(tokens)
    )


def owns(said: Utterance, matter: OpenItem) -> bool:
    name = name_of(said.speaker)
    if said.role == "user":
        return any(_is_same(name, owner) for owner in matter.owners)
    return said.role == "other" and is_trouble(matter) and bool(name) and name in matter.owners


def take_on(said: Utterance, matter: OpenItem) -> None:
    """A task that was put to anyone belongs to the one who agrees to it."""
    if ANY_OWNER in matter.owners and (name := name_of(said.speaker)):
        matter.owners = tuple(dict.fromkeys(owner or name for owner in matter.owners))


class Task(NamedTuple):
    """A matter's words, made ready for comparing."""

    words: Sequence[str]
    roots: set[str]
    verb: str | None
    excusable: bool
    """The clause calls it off in the conversation where it was raised, and it is no reminder."""


def say_of(step: Step, clause: Clause, matter: OpenItem, *, cancels: bool) -> Say:
    """A clause that does not name the task, such as "thanks", has no more say than those that do."""
    words = split_words(matter.title) if isinstance(matter, StoredIntent) else matter.words
    verb = root_of(words[0]) if words and not is_trouble(matter) else None
    shared = isinstance(matter, StoredIntent) and not matter.reminder and matter.thread == thread_of(step)
    task, said = Task(words, _roots([*words, *matter.words]), verb, cancels and shared), utterance_of(step)
    nearby = said.clauses[max(0, clause.number - NEARBY_CLAUSES) : clause.number + NEARBY_CLAUSES + 1]
    naming = [each for each in nearby if not task.roots.isdisjoint(_roots(each.tokens))]
    own = _say_of(step, clause, matter, task)
    if not naming or any(each is clause for each in naming):
        return own
    return min(own, max(_say_of(step, each, matter, task) for each in naming))


def thread_of(step: Step) -> str | None:
    return step.event.thread if isinstance(step.event, Chat) else None


def is_trouble(matter: OpenItem) -> bool:
    return not isinstance(matter, StoredIntent) or matter.kind == "emergent"


def _say_of(step: Step, clause: Clause, matter: OpenItem, task: Task) -> Say:
    """Its owner may change a task, and so may the one who asked for it, or one who speaks of it as the
    owner's. Anyone else can only mention it, since an open task is better than one wrongly closed."""
    said, tokens = utterance_of(step), clause.tokens
    if _is_of_a_third_person(step, clause, task):
        return Say.NONE
    if owns(said, matter):
        return Say.CHANGE
    name = name_of(said.speaker)
    named = not task.roots.isdisjoint(_roots(name.split()))
    theirs = any(f"{word}'s" in task.words for word in name.split())
    if (_is_possessed(tokens, SPEAKERS, task) and not theirs) or said.asks_for_reminder(clause):
        return Say.NONE
    asker = matter.asked_by if isinstance(matter, StoredIntent) else None
    if asker and said.role != "assistant" and _is_same(name or "someone", name_of(asker)):
        return Say.CHANGE
    if _is_possessed(tokens, HEARERS, task) or ("for", "you") in pairwise(tokens):
        return Say.MENTION if said.role == "assistant" and "remind" in said.text.lower() else Say.CHANGE
    if said.role == "assistant":
        return Say.MENTION
    if _is_an_order_not_to(tokens) or (task.excusable and (SPEAKER | SPEAKERS).isdisjoint(tokens)):
        return Say.CHANGE
    doer = _before(tokens, task.verb)
    if doer is not None and (HEARER | THANKS).isdisjoint(doer):
        return Say.MENTION if SPEAKER.isdisjoint(doer) else Say.NONE
    thanks = any(not THANKS.isdisjoint(each.tokens) for each in said.clauses)
    addressed = thanks or not HEARER.union(HEARERS, matter.owners).isdisjoint(tokens)
    return Say.CHANGE if named or (addressed and (SPEAKER | SPEAKERS).isdisjoint(tokens)) else Say.MENTION


def _is_an_order_not_to(tokens: Sequence[str]) -> bool:
    """An order is about the hearer's affairs, though it has no "you": "don't buy a tent"."""
    first, second, *_ = [*(each for each in tokens if each not in LINKS | GREETINGS), "", ""]
    forbids = first in ("don't", "dont", "stop") or (first, second) == ("do", "not")
    return forbids and second not in NOT_ORDERS and "me" not in tokens


def _is_of_a_third_person(step: Step, clause: Clause, task: Task) -> bool:
    """Whether the subject is someone whom the task does not involve, and does or has the same thing."""
    tokens = [token for token in clause.tokens if token[0].isalnum()]
    for at, token in enumerate(tokens):
        name, rest = token.removesuffix("'s"), tokens[at + 1 :]
        if token in SPEAKER or token in HEARER or token in THANKS or root_of(name) in task.roots:
            return False
        if token in THIRD_PERSON and any(_is_person(step, word) for word in task.words[1:]):
            return False
        if at and tokens[at - 1] in DETERMINERS and _is_possessed(rest, THIRD_PERSONS, task):
            return True
        if token in THIRD_PERSON or _is_person(step, name, said_now=True):
            # In "Bob's moved it", the "'s" is a verb.
            possessor = token != name and token not in THIRD_PERSON and not any(map(base_of, rest[:1]))
            if _is_possessed(tokens[at:], THIRD_PERSONS | {token} if possessor else THIRD_PERSONS, task):
                return True
            before = _before(rest, task.verb)
            does_it = before is not None and not task.roots.isdisjoint(_roots(rest[len(before) + 1 :]))
            return does_it and name not in HIRED and (TO_SPEAKER | HEARER | HEARERS).isdisjoint(rest)
        if token in VERBS or base_of(token):
            return False
    return False


def _is_person(step: Step, word: str, *, said_now: bool = False) -> bool:
    """The speaker's own name does not count: a log line or a status may call its writer by it."""
    said, word = utterance_of(step), word.removesuffix("'s")
    speakers = step.space.single(Speakers)
    if word in (name_of(said.speaker).split() or speakers.owners):
        return False
    if said_now and word.isalpha() and not is_common(word) and word.title() in said.text:
        return True
    return word in GIVEN_NAMES or word in ROLES or word in PARENTS or word in speakers.words


def _roots(words: Iterable[str]) -> set[str]:
    return set(map(root_of, content_words(words)))


def _before(tokens: Sequence[str], verb: str | None) -> Sequence[str] | None:
    """The words before the task's verb, among which is whoever does it. None if the clause lacks the verb."""
    return next((tokens[:at] for at, token in enumerate(tokens) if root_of(token) == verb), None)


def _is_possessed(tokens: Sequence[str], by: frozenset[str], task: Task) -> bool:
    """Whether a thing of the task's follows one of these possessives."""
    return any(
        not task.roots.isdisjoint(_roots(tokens[at + 1 : at + 1 + POSSESSIVE_REACH]))
        for at, token in enumerate(tokens)
        if token in by
    )
