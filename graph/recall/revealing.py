"""Deciding which recalled messages to show with their secrets, because the query asks for them."""

from collections.abc import Sequence
from typing import NamedTuple

from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.core.masking import SecretAnswer
from nucleate.graph.recall.retrieval import Retrieval
from nucleate.language.lexicon import root_of
from nucleate.language.secrets import find_secrets
from nucleate.language.secrets.patterns import secret_names_in
from nucleate.language.secrets.requests import parse_secret_query
from nucleate.language.text import READ_CHARACTERS, index_words, lower_aligned

LEAST_PART_CHARACTERS = 6


class SecretMessage(NamedTuple):
    """A message that holds secrets."""

    id: str
    kinds: set[str]
    secrets: list[str]
    roots: set[str]
    """The roots of its other words, and of the words of the request that it answers."""


def events_to_reveal(retrieval: Retrieval, query: str, found: Sequence[LoggedEvent]) -> set[str]:
    """Return the ids of the events whose secret the query quotes, or describes best.

    "Wifi password" describes the wifi's secret better than the bank's, and "Hulu password" describes neither.
    If the name has other meanings, as in "birthday card for mum", all the other words must match.
    """
    query = query[:READ_CHARACTERS]
    wanted, messages = parse_secret_query(query), [_secret_message(retrieval, each) for each in found]
    words = index_words(query)
    quoted = {
        each.id for each in messages if any(_is_quoted(query, words, secret) for secret in each.secrets)
    }
    fits = {each.id: len(wanted.about & each.roots) for each in messages if wanted.kinds & each.kinds}
    best = max(fits.values(), default=0)
    needed = min(1, len(wanted.about)) if wanted.is_plain else max(1, len(wanted.about))
    return quoted | {event_id for event_id, fit in fits.items() if fit == best >= needed}


def _secret_message(retrieval: Retrieval, logged: LoggedEvent) -> SecretMessage:
    unmasked, context = logged.unmasked.wording, logged.event.wording
    secrets = find_secrets(unmasked)
    if answer := retrieval.space.get(SecretAnswer, SecretAnswer.id_for(logged.node_id)):
        secrets.append(answer.secret)
        context += f" {retrieval.events.documents[answer.request].text}"
    return SecretMessage(
        logged.id,
        {each.kind for each in secrets}
        | {str(name.lastgroup) for name in secret_names_in(lower_aligned(context))},
        [unmasked[each.start : each.end] for each in secrets],
        {root_of(word.removesuffix("'s")) for word in index_words(context)},
    )


def _is_quoted(query: str, words: list[str], secret: str) -> bool:
    """Say whether the query has all of the secret's words, or a part that nobody would type by chance."""
    own = index_words(secret)
    parts = (word for word in own if len(word) >= LEAST_PART_CHARACTERS and not word.isalpha())
    return (set(own) <= set(words) if own else secret in query) or any(word in words for word in parts)
