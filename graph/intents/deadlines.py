"""Reading when a task is due, from its words or from a calendar entry, and setting that deadline."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from itertools import islice
from typing import NamedTuple

from nucleate.graph.calendar.entries import Entries, StoredTime, roots_of
from nucleate.graph.core.clock import instant, zone_or_offset
from nucleate.graph.core.indexes import keyed_index
from nucleate.graph.core.speakers import is_owners
from nucleate.graph.core.step import Step
from nucleate.graph.intents import tuning
from nucleate.graph.intents.nodes import StoredIntent, TimePhrase
from nucleate.graph.intents.utterance import Clause, Utterance
from nucleate.language import TimeMention
from nucleate.language.lexicon import EMPTY_WORDS, PHRASES
from nucleate.language.text import split_sentences, split_words
from nucleate.schemas import Calendar, Configure, EdgeType
from nucleate.schemas.moments import as_stored

MONDAY_TO_FRIDAY, MONDAY_TO_SUNDAY = timedelta(days=4), timedelta(days=6)
NEIGHBOURS = 2

ANCHOR_WORDS = 3
ANCHOR_HORIZON = timedelta(days=120)
WEAK_PREPOSITIONS = ("for", "by")
"""These often introduce no deadline, so an intent does not wait for an entry that is named after one."""


class Deadline(NamedTuple):
    due: date | datetime
    by: bool = False
    rule: str | None = None
    text: str = ""
    phrase: TimePhrase | None = None
    exact: bool = False
    """It was given with an offset, so it is right in any zone."""

    zoned: bool = False
    """Its words name a zone."""


def deadline_of(message: Utterance, clause: Clause, *, moved: bool = False) -> Deadline | None:
    """The deadline in a clause or, if it names no time, in a neighbouring one that has no other subject."""
    for searched in (clause, *(() if "time" in clause.spans else _neighbours(message, clause))):
        if times := message.times_in(searched):
            phrase = phrase_of(message, searched)._replace(reminder=clause.reminder, moved=moved)
            if deadline := deadline_among(times, phrase):
                return deadline
    return None


def phrase_of(message: Utterance, clause: Clause) -> TimePhrase:
    tagged = clause.spans.get("time", ())
    return TimePhrase(message.text, *clause.span, message.at, clause.reminder, tagged=tagged).trimmed()


def deadline_among(times: list[TimeMention], phrase: TimePhrase) -> Deadline | None:
    """The deadline that a phrase's times give, if any was still to come when it was said."""
    at, reminder, moved = phrase.at, phrase.reminder, phrase.moved
    ahead = [each for each in times if each.end > at or each.rule]
    usable = [each for each in ahead if each.role != "from" or reminder or moved or each.rule]
    if not usable:
        return None
    return _deadline(_best_time(usable[::-1] if moved else usable), at, reminder)._replace(phrase=phrase)


def deadline_pointed_to(step: Step, message: Utterance, clause: Clause) -> Deadline | None:
    """The day that "by then" means: the last future day named in this message, or in one just before."""
    if not PHRASES["pointer"].search(message.text, *clause.span):
        return None
    for logged in (message.logged, *islice(reversed(step.space.recent), NEIGHBOURS)):
        if isinstance(logged.event, Calendar) and logged.event.start:
            days = [instant(logged.event.start, step.zone).astimezone(step.zone).date()]
        else:
            days = [each.start.date() for each in Utterance(step, logged).times if each.dated]
        if ahead := [day for day in days if day >= step.local.date()]:
            return Deadline(ahead[-1], by=True)
    return None


def _neighbours(message: Utterance, clause: Clause) -> list[Clause]:
    """The nearby clauses, later ones first. A report or another task ends the search on its side.

    Reminders that are asked for in one sentence share their time: "at 5 remind me to call Jo and buy milk".
    """
    found = []
    for side in (message.clauses[clause.number + 1 :], message.clauses[: clause.number][::-1]):
        for other in side[:NEIGHBOURS]:
            acts = other.acts
            if acts.done + acts.cancel + acts.trouble > tuning.REPLY_PROBABILITY:
                break
            if acts.new > acts.none and "task" in other.spans and not _share_a_time(message, clause, other):
                break
            found.append(other)
    return found


def _share_a_time(message: Utterance, one: Clause, other: Clause) -> bool:
    start, stop = min(one.span.start, other.span.start), max(one.span.start, other.span.start)
    return one.reminder and other.reminder and len(split_sentences(message.text[start:stop])) == 1


def _best_time(times: list[TimeMention]) -> TimeMention:
    """Prefer a recurrence, then a limit, then the first. A lone clock time on the chosen day refines it."""
    chosen = max(times, key=lambda each: (bool(each.rule), each.role == "by", each.dated))
    clocks = (each for each in times if not each.dated and each.start.date() == chosen.start.date())
    return chosen if chosen.rule or chosen.grain == "time" else next(clocks, chosen)


def _deadline(when: TimeMention, at: datetime, reminder: bool) -> Deadline:
    first, last = when.start.date(), (when.end - timedelta(minutes=1)).date()
    friday = first + MONDAY_TO_FRIDAY
    due: date | datetime
    if when.grain == "time":
        due = as_stored(when.end if when.role == "by" else when.start)
    elif when.grain == "part":
        due = as_stored(when.start) if (reminder or when.rule) and when.start > at else first
    elif when.rule or (reminder and when.start > at) or when.role == "from":
        due = first
    elif last - first == MONDAY_TO_SUNDAY and at.astimezone(when.start.tzinfo).date() <= friday:
        due = friday
    else:
        due = last
    return Deadline(due, when.role == "by", when.rule, when.text, zoned=when.zoned)


def set_deadline(step: Step, intent: StoredIntent, deadline: Deadline | None) -> bool:
    """Set or clear the deadline, and return whether that changed it. The caller saves the intent."""
    before, note, guessing = (intent.due, intent.rule), intent.guess_note, is_zone_guessed(step)
    zone = _zone_for(step, deadline) or intent.zone
    clock = zone_or_offset(zone, intent.crystallized_at)
    intent.due = deadline and instant(deadline.due, clock, tuning.END_OF_DAY)
    if not (intent.rule and intent.own_zone) or (deadline and deadline.rule):
        intent.zone = zone
    intent.all_day = deadline is not None and not isinstance(deadline.due, datetime)
    intent.by = bool(deadline and deadline.by)
    mark_guessed(intent, note, guessed=bool(guessing and deadline and not deadline.exact))
    # Moving one occurrence of a routine leaves the words of its rule in force.
    if not intent.rule or (deadline and deadline.rule):
        intent.passage = deadline.phrase if deadline and guessing else None
    if deadline and deadline.rule:
        intent.kind, intent.rule, intent.first, intent.habit = "routine", deadline.rule, intent.due, False
        elsewhere = zone != step.space.meta.timezone and not is_owners(step.event, step.space)
        intent.own_zone = deadline.zoned or elsewhere
    if (intent.due, intent.rule) == before:
        return False
    intent.held_until = None
    _save_time_node(step, intent, deadline)
    return True


def is_zone_guessed(step: Step) -> bool:
    """Whether the event's local times are read in a zone that neither it nor the owner has named."""
    event = step.event
    named = _todo_zone(step) or (event.timezone and not (isinstance(event, Configure) and event.guessed))
    return not (named or step.space.meta.zone_known)


def mark_guessed(intent: StoredIntent, old_note: str, *, guessed: bool) -> None:
    """Set `zone_guessed`, and update the note about it at the end of `why`."""
    intent.zone_guessed = guessed
    if old_note and intent.why.endswith(old_note):
        intent.why = intent.why.removesuffix(old_note) + intent.guess_note


def _todo_zone(step: Step) -> str | None:
    event = step.event
    return event.zone if isinstance(event, Calendar) and event.kind == "todo" else None


def _zone_for(step: Step, deadline: Deadline | None) -> str | None:
    """Someone else's words are read in their zone, but the owner is nudged by the owner's clock."""
    if (deadline and deadline.rule) or is_owners(step.event, step.space):
        return _todo_zone(step) or step.zone_name
    return step.space.meta.timezone


def _save_time_node(step: Step, intent: StoredIntent, deadline: Deadline | None) -> None:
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


def anchor_to_entry(step: Step, intent: StoredIntent, statement: str) -> None:
    """Take the deadline from an entry that the statement names, as in "before the dentist".

    If the calendar has no such entry, the intent keeps the name and waits for one.
    """
    at = 0
    while found := PHRASES["anchor"].search(statement, at):
        at = found.start("name")
        named = [word for word in split_words(found["name"]) if word not in EMPTY_WORDS][:ANCHOR_WORDS]
        roots = roots_of(" ".join(named))
        if uid := step.space.index(Entries).named(roots, step.at, step.at + ANCHOR_HORIZON):
            follow_entry(step, intent, uid, since=step.at)
            return
        if found["link"].lower() not in WEAK_PREPOSITIONS:
            intent.anchor_words = tuple(sorted(roots))


def follow_entry(step: Step, intent: StoredIntent, uid: str, since: datetime | None = None) -> bool:
    """Take the deadline from the entry's first occurrence after `since`, and return whether it changed."""
    entries, since = step.space.index(Entries), since or intent.anchored_at or intent.crystallized_at
    coming = entries.first_after(uid, since)
    intent.anchor, intent.anchor_words, intent.anchored_at = uid, (), since
    if coming is None:
        return set_deadline(step, intent, None)
    step.link(entries.node_of(coming).id, EdgeType.DEADLINE_FOR, intent.id)
    due = coming.start.date() if coming.all_day else coming.start
    return set_deadline(step, intent, Deadline(due, by=True, text=coming.entry.title))


def _entry_keys(intent: StoredIntent) -> Iterator[tuple[str, str]]:
    if intent.todo:
        yield "todo", intent.todo
    if intent.matchable and intent.anchor:
        yield "anchor", intent.anchor
    elif intent.matchable:
        yield from (("word", root) for root in intent.anchor_words)


INTENTS_BY_ENTRY = keyed_index(StoredIntent, _entry_keys)
"""Intents by their to-do, by the entry that sets their deadline, or by the words of one they await."""
