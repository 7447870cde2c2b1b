"""Which stretches of a message state a task for the owner's list, and with what probability."""

import math
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from nucleate.graph.core.step import Step
from nucleate.graph.intents.open_items import OpenItems
from nucleate.graph.intents.utterance import DATE_WORDS, Utterance, turns_before
from nucleate.language.embedding.word_bags import content_words, weight_of
from nucleate.language.lexicon import FUNCTION_WORDS, PHRASES, VERBS, base_of
from nucleate.language.network import Dense, load_weights, quantize, softmax
from nucleate.language.reader.acts import COORDINATORS, Clause

CONTINUATION_PROBABILITY = 0.15
DECLARING = frozenset(("planning", "gonna", "self", "todo"))
"""A clause with one of these is a candidate whatever its probability, because its form may decide."""

SUBJECTS = frozenset(("i", "we", "also"))
MODALS = frozenset(("need", "have", "must", "should", "gotta", "will"))
PRONOUNS = frozenset(("it", "them", "him", "her"))
BEFORE_A_TIME = frozenset(("at", "on", "by", "before", "for", "until", "till", "from", "within"))

DUTY_WORDS, PLAN_WORDS = 2, 3
DECLARED_PROBABILITY = 0.6
NOTE_TOKENS = 6
NOTE_FACTOR, ORDER_FACTOR = 0.7, 0.9
FORMLESS_FACTOR = 0.5
"""Multiplies the probability. Such a statement then needs near certainty, or the owner's agreement."""

FIRST_PERSON = frozenset(("i", "i'll", "ill", "i'm", "im", "i've", "ive", "me", "we", "we'll", "my"))
SECOND_PERSON = frozenset(("you", "u", "your", "ur", "you'll", "you're", "please", "pls"))
CERTAIN = 0.97
"""A message's only statement skips the task network if the act network gave it this probability."""


class Statement(NamedTuple):
    clauses: list[Clause]
    probability: float
    reminder: bool


def statements_in(message: Utterance, least: float) -> list[Statement]:
    """The statements of at least this probability. A clause and its continuations are one statement."""
    opening, asks = min(least, CONTINUATION_PROBABILITY), message.asks_for_reminder
    runs: list[list[Clause]] = []
    for clause in message.clauses:
        follows = runs and runs[-1][-1].number == clause.number - 1
        if follows and not asks(clause) and _continues(runs[-1], clause):
            runs[-1].append(clause)
        elif clause.acts.new >= opening or _plans(clause) or asks(clause):
            runs.append([clause])
    found = []
    for run in runs:
        reminder = any(map(asks, run))
        probability = 1.0 if reminder else max(clause.acts.new for clause in run)
        if probability >= least or any(map(_plans, run)):
            found.append(Statement(run, probability, reminder))
    return found


def _plans(clause: Clause) -> bool:
    return not DECLARING.isdisjoint(clause.tokens)


def _continues(run: list[Clause], clause: Clause) -> bool:
    """Whether a clause continues the task. A list item does, and a clause with its own order does not."""
    if not _names_a_task(run):
        return True
    opening = next((token for token in clause.tokens if token not in COORDINATORS), "")
    if opening in VERBS or any(one in SUBJECTS and two in MODALS for one, two in pairwise(clause.tokens)):
        return clause.joins and not PRONOUNS.isdisjoint(clause.tokens)
    plain = all(
        token in COORDINATORS or not (token in FUNCTION_WORDS or base_of(token)) for token in clause.tokens
    )
    listed = plain and run[-1].tokens[-1] == "," and ("and" in clause.tokens or clause.tokens[-1] == ",")
    return listed or (clause.joins and clause.acts.new >= CONTINUATION_PROBABILITY)


def _names_a_task(clauses: list[Clause]) -> bool:
    """False of a mere lead-in, such as "Note to self:" or "Remind me tomorrow,"."""
    words = content_words([token for clause in clauses for token in clause.tokens])
    return any(
        word not in ("note", "self", "todo", "list", "reminder") and not word[0].isdigit() for word in words
    )


def classify_statements(step: Step, message: Utterance, statements: list[Statement]) -> list[Statement]:
    """Rescore the doubtful statements with the task network, and then adjust each for its form."""
    doubtful = [
        each
        for each in statements
        if not each.reminder and (each.probability < CERTAIN or len(statements) > 1)
    ]
    if doubtful:
        inputs = np.array([features(step, message, each, statements) for each in doubtful], np.float64)
        scores = iter(softmax(task_network().scores(quantize(inputs)))[:, 1].tolist())
        statements = [
            each._replace(probability=next(scores)) if each in doubtful else each for each in statements
        ]
    return [_adjusted_for_form(message, each) for each in statements]


@cache
def task_network() -> Dense:
    return Dense(load_weights("tasks"))


def features(
    step: Step, message: Utterance, statement: Statement, statements: list[Statement]
) -> list[float]:
    tokens = [token for clause in statement.clauses for token in clause.tokens]
    best, first = max(statement.clauses, key=lambda each: each.acts.new), statement.clauses[0].number
    others = [each for each in statements if each is not statement]
    lead_in = PHRASES["lead_in"].search(text := task_text(message, statement.clauses))
    verb_follows = lead_in is not None and text[lead_in.end() :].partition(" ")[0].lower() in VERBS
    turns = turns_before(step)[:1]
    own, first_person = message.role == "user", not FIRST_PERSON.isdisjoint(tokens)
    return [
        math.log((statement.probability + 0.01) / (1.01 - statement.probability)) / 2,
        *map(math.sqrt, best.acts),
        *(max(column) for column in list(zip(*(each.acts for each in message.clauses), strict=True))[2:]),
        own,
        own and first_person,
        own and not SECOND_PERSON.isdisjoint(tokens),
        not own and first_person,
        not own and not SECOND_PERSON.isdisjoint(tokens),
        own and "?" in tokens[-1],
        lead_in is not None,
        verb_follows,
        not VERBS.isdisjoint(tokens[:2]),
        not VERBS.isdisjoint(tokens),
        not DATE_WORDS.isdisjoint(tokens),
        min(math.fsum(map(weight_of, content_words(tokens))), 4) / 2,
        len(content_words(tokens)) <= 1,
        math.log(len(tokens)) / 2,
        math.log(len(message.clauses)) / 2,
        first == 0,
        max([each.probability for each in others], default=0),
        any(each.clauses[-1].number == first - 1 for each in others),
        any(each.clauses[0].number == statement.clauses[-1].number + 1 for each in others),
        own and any(step.space.index(OpenItems).by_event.get(each.id) for each in turns),
    ]


def _adjusted_for_form(message: Utterance, statement: Statement) -> Statement:
    if statement.reminder:
        return statement
    text = task_text(message, statement.clauses)
    tokens = [token for clause in statement.clauses for token in clause.tokens]
    if message.role != "user":
        return statement._replace(probability=statement.probability * _request_factor(text, tokens))
    if _is_declared(text, tokens, opens=statement.clauses[0].number == 0):
        return statement._replace(probability=max(statement.probability, DECLARED_PROBABILITY))
    return statement._replace(probability=statement.probability * _own_task_factor(text, tokens))


def _is_declared(text: str, tokens: list[str], *, opens: bool) -> bool:
    """True of "I'm planning to…", "note to self", and a message that opens with a chore to be done."""
    duty = PHRASES["duty"].search(text) if opens else None
    if duty and ((duty["verb"] or "").lower() in VERBS or base_of((duty["doing"] or "").lower())):
        return len(content_words(tokens)) >= DUTY_WORDS
    if PHRASES["noted"].match(text):
        return True
    return bool(PHRASES["plan"].search(text)) and len(content_words(tokens)) >= PLAN_WORDS


def _own_task_factor(text: str, tokens: list[str]) -> float:
    """A statement with neither a task's form nor a date is a task only in a short note."""
    if not DATE_WORDS.isdisjoint(tokens) or (PHRASES["own_task"].search(text) and "think" not in tokens[:3]):
        return 1.0
    return NOTE_FACTOR if not VERBS.isdisjoint(tokens[:2]) or len(tokens) <= NOTE_TOKENS else FORMLESS_FACTOR


def _request_factor(text: str, tokens: list[str]) -> float:
    """Discount what does not look like a request, since people mostly send news, questions and advice."""
    if PHRASES["request"].search(text):
        return 1.0
    if not DATE_WORDS.isdisjoint(tokens) and not PHRASES["own_news"].match(text):
        return 1.0
    ordered = not VERBS.isdisjoint(tokens[:2]) and not PHRASES["only_talk"].match(text)
    return ORDER_FACTOR if ordered and not PHRASES["own_news"].match(text) else FORMLESS_FACTOR


def task_text(message: Utterance, clauses: list[Clause], *, with_times: bool = True) -> str:
    start, stop = message.span_of(clauses)
    pieces = []
    for when in [] if with_times else message.times_in(clauses):
        pieces.append(_without_preposition(message.text[start : when.span[0]]))
        start = when.span[1]
    return " ".join([*pieces, message.text[start:stop]])


def _without_preposition(text: str) -> str:
    words = text.split()
    while words and words[-1].lower() in BEFORE_A_TIME:
        words.pop()
    return " ".join(words)
