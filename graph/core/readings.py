"""An event's Reading as the rules see it, and which of its words are the speaker's own."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from nucleate.graph.core.indexes import keyed_index
from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.core.node import StoredNode
from nucleate.graph.core.space import Space
from nucleate.graph.core.speakers import role_of
from nucleate.graph.core.step import Step, cached_per_step
from nucleate.language.reader.reading import Reading, Span, TaggedClause
from nucleate.language.secrets import offsets_after_masking
from nucleate.schemas import Activity, Chat

PRETEND_PERCENT, RESUME_PERCENT = 70, 50
"""The probabilities at which a clause starts a role-play, and ends it."""

REMINDER_PERCENT = 50
"""A clause that asks for a reminder or an alarm with this probability is never a part of a role-play."""


class RolePlay(StoredNode):
    """A stretch of a thread in which an owner speaks as someone else. Times are seconds since 1970."""

    prefix = "roleplay-"
    type: Literal["role_play"] = "role_play"
    thread: str
    speaker: str
    first: float
    last: float
    turns: tuple[str, ...] = ()
    """The ids of the speaker's messages after the one that started it."""

    ended: bool = False


ROLE_PLAYS_BY_TURN = keyed_index(RolePlay, lambda play: play.turns)

UNREAD = Reading(reader=0)
"""Stands in for the Reading of a message that format 1 stored, and of an event that is no message."""


def reading_of(logged: LoggedEvent) -> Reading:
    """The Reading, with the offsets of `logged.event.wording`. A forward is one quote, with no clauses."""
    reading = logged.reading or UNREAD
    if isinstance(event := logged.event, Chat) and event.forwarded_from:
        return Reading(reading.reader, quotes=(Span(0, len(event.text)),))
    if not (logged.reading and logged.is_masked):
        return reading
    # The stored Reading has the offsets of the unmasked text.
    return reading.moved(offsets_after_masking(logged.unmasked.wording, logged.event.wording))


def quotes_of(logged: LoggedEvent) -> tuple[Span, ...]:
    """The quotes of any event. A correction has none, since its sender vouches for all of it."""
    return reading_of(logged).quotes if isinstance(logged.event, Chat | Activity) else ()


@cached_per_step
def own_reading(step: Step) -> Reading:
    """The event's Reading, in which whatever is said in a role-play is a quote and not a clause."""
    return own_reading_in(step.space, step.logged)


def own_reading_in(space: Space, logged: LoggedEvent) -> Reading:
    """`own_reading` for any message that the space has folded."""
    reading, event = reading_of(logged), logged.event
    if not isinstance(event, Chat):
        return reading
    playing = bool(space.index(ROLE_PLAYS_BY_TURN).having(logged.id))
    if not (playing or (any(map(pretends, reading.clauses)) and role_of(event, space) == "user")):
        return reading
    played = list(_played_spans(reading, len(event.text), playing=playing))
    clauses = [
        each for each in reading.clauses if not any(start <= each.span.start < stop for start, stop in played)
    ]
    return replace(reading, clauses=tuple(clauses), quotes=_merged([*reading.quotes, *played]))


def pretends(clause: TaggedClause) -> bool:
    return clause.acts.get("pretend", 0) >= PRETEND_PERCENT


def resumes(clause: TaggedClause) -> bool:
    return clause.acts.get("resume", 0) >= RESUME_PERCENT


def _played_spans(reading: Reading, length: int, *, playing: bool) -> Iterator[Span]:
    """The parts of a message that are in a role-play. `playing` says whether it opens in one."""
    start = 0
    for clause in reading.clauses:
        reminds = clause.acts.get("remind", 0) + clause.acts.get("alarm", 0) >= REMINDER_PERCENT
        if playing and (reminds or resumes(clause)):
            yield Span(start, clause.span.start)
            start, playing = clause.span.stop, not resumes(clause)
        elif not playing and pretends(clause):
            start, playing = clause.span.start, True
    if playing:
        yield Span(start, length)


def _merged(spans: list[Span]) -> tuple[Span, ...]:
    merged: list[Span] = []
    for span in sorted(spans):
        if merged and span.start <= merged[-1].stop:
            merged[-1] = Span(merged[-1].start, max(merged[-1].stop, span.stop))
        elif span.start < span.stop:
            merged.append(span)
    return tuple(merged)


def without_quotes(text: str, quotes: tuple[Span, ...]) -> str:
    """A message, or its opening, with a line break for each quote, so that no sentence runs across one."""
    if not quotes:
        return text
    pieces, done = [], 0
    for start, stop in sorted(quotes):
        pieces.append(text[done:start])
        done = max(done, stop)
    return "\n".join(filter(None, map(str.strip, [*pieces, text[done:]])))
