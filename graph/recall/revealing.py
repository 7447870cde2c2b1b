"""Which of the recalled messages a query asks to see with their secrets."""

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


class Holder(NamedTuple):
    """A message that holds secrets."""

    id: str
    kinds: set[str]
    secrets: list[str]
    roots: set[str]
    """Of its other words, and those of the request that it answers."""


def events_to_reveal(asking: Retrieval, query: str, found: Sequence[LoggedEvent]) -> set[str]:
    """The ids of those whose secret the query quotes, or names best.

    "Wifi password" names the wifi's better than the bank's, and "Hulu password" names neither. Where the
    name has other meanings, as in "birthday card for mum", all the other words must fit.
    """
    query = query[:READ_CHARACTERS]
    wanted, holders = parse_secret_query(query), [_holder(asking, each) for each in found]
    words = index_words(query)
    quoted = {each.id for each in holders if any(_quotes(query, words, secret) for secret in each.secrets)}
    fits = {each.id: len(wanted.about & each.roots) for each in holders if wanted.kinds & each.kinds}
    best = max(fits.values(), default=0)
    needed = min(1, len(wanted.about)) if wanted.is_plain else max(1, len(wanted.about))
    return quoted | {event_id for event_id, fit in fits.items() if fit == best >= needed}


def _holder(asking: Retrieval, logged: LoggedEvent) -> Holder:
    whole, around = logged.unmasked.wording, logged.event.wording
    secrets = find_secrets(whole)
    if answer := asking.space.get(SecretAnswer, SecretAnswer.id_for(logged.node_id)):
        secrets.append(answer.secret)
        around += f" {asking.events.documents[answer.request].text}"
    return Holder(
        logged.id,
        {each.kind for each in secrets}
        | {str(name.lastgroup) for name in secret_names_in(lower_aligned(around))},
        [whole[each.start : each.end] for each in secrets],
        {root_of(word.removesuffix("'s")) for word in index_words(around)},
    )


def _quotes(query: str, words: list[str], secret: str) -> bool:
    """It has all of the secret's words, or a part that nobody would type by chance."""
    own = index_words(secret)
    parts = (word for word in own if len(word) >= LEAST_PART_CHARACTERS and not word.isalpha())
    return (set(own) <= set(words) if own else secret in query) or any(word in words for word in parts)
