"""The candidates that are at hand: intents, calendar entries and the last few messages."""

import math
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import islice

from nucleate.graph.context.candidate import Candidate, source
from nucleate.graph.entries import Entries, roots_of
from nucleate.graph.intents.anchoring import Anchored
from nucleate.graph.intents.matters import Matters
from nucleate.graph.intents.ranking import urgency
from nucleate.graph.intents.schedule import Schedule
from nucleate.graph.knowledge.holding import Holdings
from nucleate.graph.nodes.drawn import heir_of
from nucleate.graph.nodes.intent import StoredIntent
from nucleate.graph.nodes.time import StoredTime
from nucleate.graph.space import Space
from nucleate.graph.topic import Speakers
from nucleate.graph.tuning import INTENSE
from nucleate.language.acts.clauses import CAPTION
from nucleate.language.emotion import intensity
from nucleate.language.gists import telling
from nucleate.language.lines import one_line
from nucleate.language.subjects import aptness
from nucleate.language.verbs import root_of
from nucleate.language.words import READ_CHARACTERS, split_words
from nucleate.schemas import Activity, Chat, EdgeType

HORIZON = timedelta(days=7)
SHOWN_MESSAGES = 4
SHOWN_ENTRIES = 8
SHOWN_INTENTS = 40
UPCOMING = timedelta(days=2)
RELATED = 3
LEAST_APTNESS = 0.5
ENTRY_URGENCY = 0.95
INTENT_PRIORITY, ENTRY_PRIORITY, MESSAGE_PRIORITY = 1.0, 0.8, 0.2


def day(moment: datetime, now: datetime, *, timed: bool = False) -> str:
    local = moment.astimezone(now.tzinfo)
    return f"{local:%a %Y-%m-%d %H:%M}" if timed else f"{local:%a %Y-%m-%d}"


@source
def intents(space: Space, now: datetime) -> Iterator[Candidate]:
    schedule = space.index(Schedule)
    overdue = schedule.by_due.up_to(now.timestamp())[-SHOWN_INTENTS:]
    coming = schedule.by_due.between(now.timestamp(), math.inf)[:SHOWN_INTENTS]
    for intent_id in {*overdue, *coming, *schedule.by_mention.last(SHOWN_INTENTS)}:
        intent = space.get(StoredIntent, intent_id)
        assert intent
        asker = f", for {intent.asked_by}" if intent.asked_by and intent.asked_by not in intent.title else ""
        text = f"{'Doing' if intent.status == 'in_progress' else 'To do'}: {intent.title}{asker}"
        if intent.due:
            when = day(intent.due, now, timed=not intent.all_day)
            text += f" ({'overdue since' if intent.due < now else 'due'} {when})"
        yield Candidate(
            intent.id, intent.type, text, intent.last_at, INTENT_PRIORITY, urgency(intent.due, now)
        )


@source
def entries(space: Space, now: datetime) -> Iterator[Candidate]:
    """The next occurrence of each of the next few entries. One that is close brings what it is about."""
    index = space.index(Entries)
    for each in islice(index.next_of_each(now, now + HORIZON), SHOWN_ENTRIES):
        node, close = index.node_of(each), each.start - now <= UPCOMING
        when = f"{each.start:%a %Y-%m-%d}" if each.all_day else day(each.start, now, timed=True)
        yield Candidate(
            node.id,
            node.type,
            f"Calendar: {one_line(node.title)} ({when})",
            now if close else now - 2 * UPCOMING,
            ENTRY_PRIORITY,
            ENTRY_URGENCY * urgency(each.start, now),
            brings=_related(space, node, each.entry.uid) if close else (),
        )


def _related(space: Space, node: StoredTime, uid: str) -> list[str]:
    matters, roots = space.index(Matters), roots_of(node.title)
    related = [intent.id for intent in space.index(Anchored).having("anchor", uid)]
    related += [
        each
        for root in roots & matters.by_root.keys()
        for each in matters.by_root[root].last(RELATED)
        if root in map(root_of, matters.by_id[each].words)
    ]
    if cluster := heir_of(space, node.cluster):
        related += [cluster.id, *(key.target for key in space.edges_at(cluster.id, EdgeType.TRIGGERS))]
    return related


def _says_something(text: str, names: Speakers) -> bool:
    words = split_words(CAPTION.sub("", text[:READ_CHARACTERS]))
    subjects = [word for word in telling(words) if word not in names.words and word not in names.greeted]
    return math.fsum(map(aptness, subjects)) >= LEAST_APTNESS or intensity(text, words) >= INTENSE


@source
def messages(space: Space, now: datetime) -> Iterator[Candidate]:
    """The last few that are about something, or are strongly felt."""
    shown, names, corrected = 0, space.single(Speakers), space.index(Holdings).corrections
    for logged in reversed(space.recent):
        event = logged.event
        if (
            isinstance(event, Chat | Activity)
            and logged.id not in corrected
            and _says_something(event.text, names)
        ):
            who = (event.speaker or event.role) if isinstance(event, Chat) else (event.source or event.type)
            text = one_line(f"{who}: {event.text}")
            yield Candidate(
                logged.node_id, "event", text, logged.at, MESSAGE_PRIORITY, event=logged.id, fleeting=True
            )
            if (shown := shown + 1) == SHOWN_MESSAGES:
                return
