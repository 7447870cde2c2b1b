"""Whose task it is, and so whose words may change it.

The networks judge what a clause says. They take little account of who says it or whom it is about.
"""

from collections.abc import Iterable, Sequence
from enum import IntEnum, auto
from itertools import pairwise
from typing import NamedTuple

from nucleate.graph.core.speakers import Speakers
from nucleate.graph.core.step import Step
from nucleate.graph.intents.nodes import ANY_OWNER, OpenItem, StoredIntent
from nucleate.graph.intents.utterance import Clause, Utterance, utterance_of
from nucleate.language.embedding.word_bags import content_words
from nucleate.language.lexicon import VERBS, base_of, root_of
from nucleate.language.reader.names.lexicon import GIVEN_NAMES, GREETINGS, PARENTS, ROLES, is_common
from nucleate.language.text import split_words
from nucleate.schemas import Annotation, Chat

FIRST_PERSON = frozenset(
    ("i", "i'm", "im", "i've", "ive", "i'll", "i'd", "we", "we're", "we've", "we'll", "we'd")
)
FIRST_POSSESSIVES = frozenset(("my", "mine", "our", "ours"))
FIRST_OBJECTS = FIRST_POSSESSIVES | {"me", "us"}
SECOND_PERSON = frozenset(("you", "u", "you're", "you've", "you'll", "you'd"))
SECOND_POSSESSIVES = frozenset(("your", "ur", "yours"))
THANKS = frozenset(("thanks", "thank", "thx", "ty", "cheers"))
CONNECTIVES = frozenset(("and", "so", "then", "also", "plus"))
THIRD_PERSON = frozenset(("he", "she", "he's", "she's", "he'll", "she'll", "they", "they've", "they'll"))
THIRD_POSSESSIVES = frozenset(("his", "her", "their"))
HIRED = frozenset(("they", "they've", "accountant", "landlady", "landlord", "lawyer", "plumber"))
"""These act for the speaker: "the plumber fixed the tap" finishes the speaker's task."""

DETERMINERS = frozenset(("the", "my", "our"))
PLACEHOLDERS = frozenset(("me", "you", "user", "owner", "human"))
"""Words that producers use for the owner in place of a name."""

NOT_ORDERS = frozenset(("need", "have", "want", "think", "feel"))
"""After "don't", these verbs imply "I": "don't need it" is not an order."""

NEARBY_CLAUSES = 3
POSSESSIVE_REACH = 3
"""In words: "my blood pressure pills"."""


class Authority(IntEnum):
    """What a clause may do to an open item."""

    NONE = auto()
    """The clause is about someone else's affairs, and not about this item."""

    MENTION = auto()
    CHANGE = auto()


class TaskWords(NamedTuple):
    """An open item's words, prepared for comparison with a clause."""

    words: Sequence[str]
    roots: set[str]
    verb: str | None
    excusable: bool
    """The clause cancels the task in the thread where it was raised, and the task is not a reminder."""


def owners_in(step: Step) -> tuple[str, ...]:
    """Whose task the event raises: its speaker's own, unless it is asked of someone."""
    event = step.event
    if isinstance(event, Annotation):
        return (name_of(event.speaker) if event.role == "user" else ANY_OWNER,)
    if not isinstance(event, Chat):
        return (ANY_OWNER,)
    message, words = utterance_of(step), split_words(event.text)
    own = (name_of(message.speaker),) if message.role == "user" else ()
    if own and any(clause.reminder for clause in message.clauses):
        return own
    asks = any(
        clause.task_act == "request" and clause.acts.new > clause.acts.none for clause in message.clauses
    )
    if own and not asks and not FIRST_PERSON.isdisjoint(words):
        return own
    opening = next((word for word in words if word not in GREETINGS), "")
    if opening in step.space.single(Speakers).owners:
        return (*own, opening)
    return own if own and not asks else (*own, ANY_OWNER)


def owns(message: Utterance, item: OpenItem) -> bool:
    name = name_of(message.speaker)
    if message.role == "user":
        return any(_is_same_name(name, owner) for owner in item.owners)
    return message.role == "other" and is_trouble(item) and bool(name) and name in item.owners


def assign_to_speaker(message: Utterance, item: OpenItem) -> None:
    """A task that was put to anyone belongs to the one who agrees to it."""
    if ANY_OWNER in item.owners and (name := name_of(message.speaker)):
        item.owners = tuple(dict.fromkeys(owner or name for owner in item.owners))


def name_of(speaker: str | None) -> str:
    name = " ".join(split_words(speaker or "")) or (speaker or ANY_OWNER)
    return ANY_OWNER if name in PLACEHOLDERS else name


def _is_same_name(name: str, other: str) -> bool:
    """Whether two names agree, as "Ada", "Ada L" and "Ada Lovelace" do."""
    pairs = enumerate(zip(name.split(), other.split(), strict=False))
    return all(
        one == two or (at and one.isalpha() and (one == two[0] or two == one[0])) for at, (one, two) in pairs
    )


def thread_of(step: Step) -> str | None:
    return step.event.thread if isinstance(step.event, Chat) else None


def is_trouble(item: OpenItem) -> bool:
    return not isinstance(item, StoredIntent) or item.kind == "emergent"


def authority_of(step: Step, clause: Clause, item: OpenItem, *, cancels: bool) -> Authority:
    """A clause that does not name the task, such as "thanks", has no more authority than those that do."""
    words = split_words(item.title) if isinstance(item, StoredIntent) else item.words
    verb = root_of(words[0]) if words and not is_trouble(item) else None
    shared = isinstance(item, StoredIntent) and not item.reminder and item.thread == thread_of(step)
    task = TaskWords(words, _roots([*words, *item.words]), verb, cancels and shared)
    message = utterance_of(step)
    nearby = message.clauses[max(0, clause.number - NEARBY_CLAUSES) : clause.number + NEARBY_CLAUSES + 1]
    naming = [each for each in nearby if not task.roots.isdisjoint(_roots(each.tokens))]
    own = _clause_authority(step, clause, item, task)
    if not naming or any(each is clause for each in naming):
        return own
    return min(own, max(_clause_authority(step, each, item, task) for each in naming))


def _clause_authority(step: Step, clause: Clause, item: OpenItem, task: TaskWords) -> Authority:
    """A task may be changed by its owner, by its requester, or by someone who treats it as the owner's.

    Anyone else can only mention it, because a task left open does less harm than one wrongly closed.
    """
    message, tokens = utterance_of(step), clause.tokens
    if _is_of_a_third_person(step, clause, task):
        return Authority.NONE
    if owns(message, item):
        return Authority.CHANGE
    name = name_of(message.speaker)
    named = not task.roots.isdisjoint(_roots(name.split()))
    theirs = any(f"{word}'s" in task.words for word in name.split())
    if (_is_possessed(tokens, FIRST_POSSESSIVES, task) and not theirs) or clause.reminder:
        return Authority.NONE
    asker = item.asked_by if isinstance(item, StoredIntent) else None
    if asker and message.role != "assistant" and _is_same_name(name or "someone", name_of(asker)):
        return Authority.CHANGE
    if _is_possessed(tokens, SECOND_POSSESSIVES, task) or ("for", "you") in pairwise(tokens):
        reminding = message.role == "assistant" and "remind" in message.text.lower()
        return Authority.MENTION if reminding else Authority.CHANGE
    if message.role == "assistant":
        return Authority.MENTION
    impersonal = (FIRST_PERSON | FIRST_POSSESSIVES).isdisjoint(tokens)
    if _is_an_order_not_to(tokens) or (task.excusable and impersonal):
        return Authority.CHANGE
    doer = _before_verb(tokens, task.verb)
    if doer is not None and (SECOND_PERSON | THANKS).isdisjoint(doer):
        return Authority.MENTION if FIRST_PERSON.isdisjoint(doer) else Authority.NONE
    thanks = any(not THANKS.isdisjoint(each.tokens) for each in message.clauses)
    addressed = thanks or not SECOND_PERSON.union(SECOND_POSSESSIVES, item.owners).isdisjoint(tokens)
    return Authority.CHANGE if named or (addressed and impersonal) else Authority.MENTION


def _is_an_order_not_to(tokens: Sequence[str]) -> bool:
    """An order such as "don't buy a tent" is about the listener's affairs, though it has no "you"."""
    first, second, *_ = [*(each for each in tokens if each not in CONNECTIVES | GREETINGS), "", ""]
    forbids = first in ("don't", "dont", "stop") or (first, second) == ("do", "not")
    return forbids and second not in NOT_ORDERS and "me" not in tokens


def _is_of_a_third_person(step: Step, clause: Clause, task: TaskWords) -> bool:
    """Whether the subject is someone whom the task does not involve, and does or has the same thing."""
    tokens = [token for token in clause.tokens if token[0].isalnum()]
    for at, token in enumerate(tokens):
        name, rest = token.removesuffix("'s"), tokens[at + 1 :]
        if token in FIRST_PERSON or token in SECOND_PERSON or token in THANKS or root_of(name) in task.roots:
            return False
        if token in THIRD_PERSON and any(_is_person(step, word) for word in task.words[1:]):
            return False
        if at and tokens[at - 1] in DETERMINERS and _is_possessed(rest, THIRD_POSSESSIVES, task):
            return True
        if token in THIRD_PERSON or _is_person(step, name, said_now=True):
            # In "Bob's moved it", the "'s" is a verb.
            possessor = token != name and token not in THIRD_PERSON and not any(map(base_of, rest[:1]))
            possessives = THIRD_POSSESSIVES | {token} if possessor else THIRD_POSSESSIVES
            if _is_possessed(tokens[at:], possessives, task):
                return True
            before = _before_verb(rest, task.verb)
            does_it = before is not None and not task.roots.isdisjoint(_roots(rest[len(before) + 1 :]))
            for_us = name in HIRED or not (FIRST_OBJECTS | SECOND_PERSON | SECOND_POSSESSIVES).isdisjoint(
                rest
            )
            return does_it and not for_us
        if token in VERBS or base_of(token):
            return False
    return False


def _is_person(step: Step, word: str, *, said_now: bool = False) -> bool:
    """The speaker's own name does not count: a log line or a status may call its writer by it."""
    message, word = utterance_of(step), word.removesuffix("'s")
    speakers = step.space.single(Speakers)
    if word in (name_of(message.speaker).split() or speakers.owners):
        return False
    if said_now and word.isalpha() and not is_common(word) and word.title() in message.text:
        return True
    return word in GIVEN_NAMES or word in ROLES or word in PARENTS or word in speakers.words


def _roots(words: Iterable[str]) -> set[str]:
    return set(map(root_of, content_words(words)))


def _before_verb(tokens: Sequence[str], verb: str | None) -> Sequence[str] | None:
    """The words before the task's verb, which include its subject. None if the clause lacks the verb."""
    return next((tokens[:at] for at, token in enumerate(tokens) if root_of(token) == verb), None)


def _is_possessed(tokens: Sequence[str], by: frozenset[str], task: TaskWords) -> bool:
    """Whether one of the task's words follows one of these possessives."""
    return any(
        not task.roots.isdisjoint(_roots(tokens[at + 1 : at + 1 + POSSESSIVE_REACH]))
        for at, token in enumerate(tokens)
        if token in by
    )
