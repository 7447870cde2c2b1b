"""Reading when a task is due, and setting it."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from itertools import islice
from typing import NamedTuple

from nucleate.graph.calendar.entries import StoredTime
from nucleate.graph.core.clock import instant
from nucleate.graph.core.speakers import is_owners
from nucleate.graph.core.step import Step
from nucleate.graph.intents import tuning
from nucleate.graph.intents.intent import StoredIntent
from nucleate.graph.intents.passage import Passage
from nucleate.graph.intents.ranking import guess_note
from nucleate.graph.intents.utterance import Utterance
from nucleate.language import TimeMention
from nucleate.language.embedding.word_bags import content_words
from nucleate.language.lexicon import PHRASES
from nucleate.language.reader.acts import Clause
from nucleate.schemas import Calendar, Configure, EdgeType
from nucleate.schemas.moments import as_stored

WEEK = timedelta(days=7)
FRIDAY = 4
NEIGHBOURS = 2


class Deadline(NamedTuple):
    due: date | datetime
    by: bool = False
    rule: str | None = None
    text: str = ""
    passage: Passage | None = None
    exact: bool = False
    """It was given with an offset, so it is right in any zone."""


def times_in(said: Utterance, clauses: Sequence[Clause]) -> list[TimeMention]:
    start, stop = said.spans[clauses[0].number][0], said.spans[clauses[-1].number][1]
    return [each for each in said.times if start <= each.span[0] < stop]


def deadline_of(said: Utterance, clauses: Sequence[Clause], *, moved: bool = False) -> Deadline | None:
    """The time in these clauses or, failing that, in a neighbour that is about nothing else."""
    reminder = any(map(said.asks_for_reminder, clauses))
    for searched in (clauses, *([each] for each in _neighbours(said, clauses))):
        if times := times_in(said, searched):
            passage = passage_of(said, searched)._replace(reminder=reminder, moved=moved)
            if deadline := deadline_among(times, passage):
                return deadline
    return None


def passage_of(said: Utterance, clauses: Sequence[Clause]) -> Passage:
    start, stop = said.spans[clauses[0].number][0], said.spans[clauses[-1].number][1]
    return Passage(said.text, start, stop, said.at, any(map(said.asks_for_reminder, clauses))).trimmed()


def deadline_among(times: list[TimeMention], passage: Passage) -> Deadline | None:
    """The deadline that a passage's times give, if any was still to come when it was said."""
    at, reminder, moved = passage.at, passage.reminder, passage.moved
    ahead = [each for each in times if each.end > at or each.rule]
    usable = [each for each in ahead if each.role != "from" or reminder or moved or each.rule]
    if not usable:
        return None
    return _deadline(_chosen(usable[::-1] if moved else usable), at, reminder)._replace(passage=passage)


def deadline_pointed_to(step: Step, said: Utterance, clauses: Sequence[Clause]) -> Deadline | None:
    """ "By then" and "that day" mean the last day to come that was named, here or just before."""
    start, stop = said.spans[clauses[0].number][0], said.spans[clauses[-1].number][1]
    if not PHRASES["pointer"].search(said.text, start, stop):
        return None
    for logged in (said.logged, *islice(reversed(step.space.recent), NEIGHBOURS)):
        if isinstance(logged.event, Calendar) and logged.event.start:
            days = [instant(logged.event.start, step.zone).astimezone(step.zone).date()]
        else:
            days = [each.start.date() for each in Utterance(step, logged).times if each.dated]
        if ahead := [day for day in days if day >= step.local.date()]:
            return Deadline(ahead[-1], by=True)
    return None


def _neighbours(said: Utterance, clauses: Sequence[Clause]) -> list[Clause]:
    """Those that follow come first. Another task, or a report, ends the search on its side."""
    first, last = clauses[0].number, clauses[-1].number
    found = []
    for side in (said.clauses[last + 1 :], said.clauses[:first][::-1]):
        for clause in side[:NEIGHBOURS]:
            acts = clause.acts
            if acts.done + acts.cancel + acts.trouble > tuning.REPLY_CHANCE:
                break
            if acts.new > acts.none and not clause.joins and content_words(clause.tokens)[2:]:
                break
            found.append(clause)
    return found


def _chosen(times: list[TimeMention]) -> TimeMention:
    """A rule, else a limit, else the first. A clock time with no day of its own sharpens that day."""
    chosen = max(times, key=lambda each: (bool(each.rule), each.role == "by", each.dated))
    clocks = (each for each in times if not each.dated and each.start.date() == chosen.start.date())
    return chosen if chosen.rule or chosen.grain == "time" else next(clocks, chosen)


def _deadline(when: TimeMention, at: datetime, reminder: bool) -> Deadline:
    first, last = when.start.date(), (when.end - timedelta(minutes=1)).date()
    due: date | datetime
    if when.grain == "time":
        due = as_stored(when.end if when.role == "by" else when.start)
    elif when.grain == "part":
        due = as_stored(when.start) if (reminder or when.rule) and when.start > at else first
    elif when.rule or (reminder and when.start > at) or when.role == "from":
        due = first
    elif last - first == WEEK - timedelta(days=1) and at.astimezone(
        when.start.tzinfo
    ).date() <= first + timedelta(FRIDAY):
        due = first + timedelta(FRIDAY)
    else:
        due = last
    return Deadline(due, when.role == "by", when.rule, when.text)


def set_deadline(step: Step, intent: StoredIntent, deadline: Deadline | None) -> bool:
    """Say whether that is a change. The caller saves the intent."""
    before, note, guessing = (intent.due, intent.rule), guess_note(intent), is_guessing(step)
    intent.zone = _zone_for(step, deadline) or intent.zone
    intent.due = deadline and instant(deadline.due, intent.tz, tuning.END_OF_DAY)
    intent.all_day = deadline is not None and not isinstance(deadline.due, datetime)
    intent.by = bool(deadline and deadline.by)
    mark_guessed(intent, note, guessed=bool(guessing and deadline and not deadline.exact))
    # Moving one occurrence of a routine leaves the words of its rule in force.
    if not intent.rule or (deadline and deadline.rule):
        intent.passage = deadline.passage if deadline and guessing else None
    if deadline and deadline.rule:
        intent.kind, intent.rule, intent.first, intent.habit = "routine", deadline.rule, intent.due, False
    if (intent.due, intent.rule) == before:
        return False
    intent.held_until = None
    _keep_time_node(step, intent, deadline)
    return True


def is_guessing(step: Step) -> bool:
    """Whether the event's local times are read in a zone that neither it nor the owner has named."""
    event = step.event
    named = _todo_zone(step) or (event.timezone and not (isinstance(event, Configure) and event.guessed))
    return not (named or step.space.meta.zone_known)


def mark_guessed(intent: StoredIntent, old_note: str, *, guessed: bool) -> None:
    """Set the mark, and bring up to date the remark on it that ends `why`."""
    intent.zone_guessed = guessed
    if old_note and intent.why.endswith(old_note):
        intent.why = intent.why.removesuffix(old_note) + guess_note(intent)


def _todo_zone(step: Step) -> str | None:
    event = step.event
    return event.zone if isinstance(event, Calendar) and event.kind == "todo" else None


def _zone_for(step: Step, deadline: Deadline | None) -> str | None:
    """Someone else's words are read in their zone, but the owner is nudged by the owner's clock."""
    if (deadline and deadline.rule) or is_owners(step.event, step.space):
        return _todo_zone(step) or step.zone_name
    return step.space.meta.timezone


def _keep_time_node(step: Step, intent: StoredIntent, deadline: Deadline | None) -> None:
    if deadline is None or intent.rule:
        if node := step.space.get(StoredTime, intent.deadline):
            step.remove(node)
        intent.deadline = None
        return
    intent.deadline = intent.deadline or step.new_id(StoredTime)
    title, due = deadline.text or deadline.due.isoformat(), intent.due
    step.save(
        StoredTime(
            id=intent.deadline, kind="deadline", title=title, start=due, end=due, all_day=intent.all_day
        )
    )
    step.link(intent.deadline, EdgeType.DEADLINE_FOR, intent.id)
