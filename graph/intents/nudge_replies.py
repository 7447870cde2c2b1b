"""A bare "done", "not now" or "in an hour" that answers a nudge."""

from datetime import datetime
from typing import Literal, NamedTuple

from nucleate.graph.core.clock import instant
from nucleate.graph.core.node import StoredNode
from nucleate.graph.core.step import Step, cached_per_step
from nucleate.graph.intents import tuning
from nucleate.graph.intents.intent import StoredIntent
from nucleate.graph.intents.ownership import owns
from nucleate.graph.intents.utterance import turns_before, utterance_of
from nucleate.language.lexicon import PHRASES
from nucleate.schemas import Chat
from nucleate.schemas.events import Verdict
from nucleate.schemas.moments import as_stored

LONGEST_ANSWER = 60
WORDED: tuple[Verdict, ...] = ("done", "dismiss", "snooze", "accept")


class SentNudge(NamedTuple):
    signal: str
    intent: str
    at: datetime


class Nudges(StoredNode):
    """The latest that were sent, latest last, and how much of the day's budget is spent."""

    prefix = "nudges-"
    type: Literal["nudges"] = "nudges"
    sent: tuple[SentNudge, ...] = ()
    day: int = 0
    spent: int = 0


class NudgeReply(NamedTuple):
    intent: StoredIntent
    verdict: Verdict
    until: datetime | None = None


@cached_per_step
def nudge_reply_of(step: Step) -> NudgeReply | None:
    event = step.event
    if (
        not isinstance(event, Chat)
        or len(event.text) > LONGEST_ANSWER
        or not (intent := _nudged(step, event))
    ):
        return None
    said = utterance_of(step)
    if said.role != "user" or not owns(said, intent):
        return None
    if verdict := next(
        (each for each in WORDED if PHRASES[f"reply_{each}"].fullmatch(said.text.strip())), None
    ):
        return NudgeReply(intent, verdict)
    if len(said.times) == 1 and not (when := said.times[0]).rule:
        until = (
            as_stored(when.start)
            if when.grain in ("time", "part")
            else instant(when.start.date(), step.zone, tuning.MORNING)
        )
        if until > step.at and PHRASES["reply_with_time"].fullmatch(said.text.replace(when.text, " ")):
            return NudgeReply(intent, "snooze", until)
    return None


def _nudged(step: Step, event: Chat) -> StoredIntent | None:
    """The intent whose nudge the message names in `reply_to`, or else follows with nobody in between."""
    sent = step.space.single(Nudges).sent
    if not sent:
        return None
    nudge = next((each for each in sent if event.reply_to in (each.signal, each.intent)), sent[-1])
    if event.reply_to not in (nudge.signal, nudge.intent):
        interrupted = any(
            isinstance(each.event, Chat)
            and each.event.role != "assistant"
            and (step.time_of(each) > nudge.at or each.id == event.reply_to)
            for each in turns_before(step)
        )
        if interrupted or abs(step.at - nudge.at) > tuning.TURN_SILENCE:
            return None
    intent = step.space.get(StoredIntent, nudge.intent)
    return intent if intent and (intent.live or intent.status == "expired") else None
