"""The networks also go by a clause's subject matter, so its grammar has the last word."""

from nucleate.graph.intents.statements import Statement, text_of
from nucleate.graph.intents.utterance import DATE_WORDS, Utterance
from nucleate.language.gists import telling
from nucleate.language.phrases import PHRASES
from nucleate.language.verbs import VERBS, base_of

DUTY_WORDS, PLAN_WORDS = 2, 3
DECLARED_CHANCE = 0.6
NOTE_TOKENS = 6
LISTED_SHARE, ORDER_SHARE = 0.7, 0.9
FORMLESS_SHARE = 0.5
"""Of the chance. At this, it is a task only if the networks are all but sure, or the owner agrees."""


def by_form(said: Utterance, statement: Statement) -> Statement:
    if statement.reminder:
        return statement
    text, tokens = text_of(said, statement.clauses), [t for each in statement.clauses for t in each.tokens]
    if said.role != "user":
        return statement._replace(chance=statement.chance * _as_request(text, tokens))
    if _is_declared(text, tokens, opens=statement.clauses[0].number == 0):
        return statement._replace(chance=max(statement.chance, DECLARED_CHANCE))
    return statement._replace(chance=statement.chance * _as_own_task(text, tokens))


def _is_declared(text: str, tokens: list[str], *, opens: bool) -> bool:
    """ "I'm planning to…", "note to self", or a message that opens with a chore that must be done."""
    duty = PHRASES["duty"].search(text) if opens else None
    if duty and ((duty["verb"] or "").lower() in VERBS or base_of((duty["doing"] or "").lower())):
        return len(telling(tokens)) >= DUTY_WORDS
    if PHRASES["noted"].match(text):
        return True
    return bool(PHRASES["plan"].search(text)) and len(telling(tokens)) >= PLAN_WORDS


def _as_own_task(text: str, tokens: list[str]) -> float:
    """What has neither a task's form nor a date is one only in a short note."""
    if not DATE_WORDS.isdisjoint(tokens) or (PHRASES["own_task"].search(text) and "think" not in tokens[:3]):
        return 1.0
    return LISTED_SHARE if not VERBS.isdisjoint(tokens[:2]) or len(tokens) <= NOTE_TOKENS else FORMLESS_SHARE


def _as_request(text: str, tokens: list[str]) -> float:
    """Most of what friends say is news, questions and advice."""
    if PHRASES["request"].search(text):
        return 1.0
    if not DATE_WORDS.isdisjoint(tokens) and not PHRASES["own_news"].match(text):
        return 1.0
    ordered = not VERBS.isdisjoint(tokens[:2]) and not PHRASES["only_talk"].match(text)
    return ORDER_SHARE if ordered and not PHRASES["own_news"].match(text) else FORMLESS_SHARE
