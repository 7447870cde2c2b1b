"""Masking the answer to a request for a secret, before any other rule reads it."""

from collections.abc import Iterable, Iterator
from datetime import timedelta
from itertools import islice

from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.core.masking import SecretAnswer
from nucleate.graph.core.step import Step
from nucleate.language.secrets.named import secret_after_mention, secret_in_answer
from nucleate.language.secrets.requests import requested_kind
from nucleate.schemas import Chat

TURNS = 2
"""An answer may come after one other turn, such as "hold on"."""

LONGEST_WAIT = timedelta(days=1)


def mask_answer(step: Step) -> None:
    logged = step.logged
    if answer := answer_in(logged, reversed(step.space.recent)):
        step.save(answer)
        step.event = logged.event = step.space.masked(logged).event
        # What was read ahead was read from the text with the secret in it.
        step.cache.clear()


def answer_in(logged: LoggedEvent, earlier: Iterable[LoggedEvent]) -> SecretAnswer | None:
    """The secret that a message gives in answer to one of the `earlier` events, which are latest first."""
    for turns, turn in enumerate(_turns(logged, earlier)):
        request, reply = turn.unmasked.wording, logged.unmasked.wording
        if kind := requested_kind(request):
            secret = secret_in_answer(reply, kind, at_once=not turns)
        else:
            secret = None if turns else secret_after_mention(request, reply)
        if secret:
            return SecretAnswer(id=SecretAnswer.id_for(logged.node_id), request=turn.id, secret=secret)
    return None


def _turns(logged: LoggedEvent, earlier: Iterable[LoggedEvent]) -> Iterator[LoggedEvent]:
    """The message that this one replies to, or else the last few of its thread."""
    if not isinstance(event := logged.event, Chat):
        return iter(())
    turns = (
        each
        for each in earlier
        if isinstance(each.event, Chat)
        and (each.id == event.reply_to if event.reply_to else each.event.thread == event.thread)
    )
    return (each for each in islice(turns, TURNS) if abs(logged.at - each.at) <= LONGEST_WAIT)
