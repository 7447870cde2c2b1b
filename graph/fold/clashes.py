"""Two calendar entries at the same time."""

from datetime import timedelta
from itertools import islice

from nucleate.graph.entries import Entries
from nucleate.graph.fold.calendar import version_before, version_wins
from nucleate.graph.recurrence import Occurrence
from nucleate.graph.rules import Stage, rule
from nucleate.graph.step import Step
from nucleate.language.lines import one_line
from nucleate.schemas import Calendar

CHECKED_OCCURRENCES = 10
SCHEDULE_FIELDS = ("start", "end", "zone", "rrule", "rdates", "exdates", "status")
LONGEST = timedelta(days=1)
"""A longer entry is a backdrop, as an all-day one is: a conference, a week on call."""


def _takes_time(occurrence: Occurrence) -> bool:
    return (
        occurrence.entry.kind == "event"
        and not occurrence.all_day
        and timedelta() < occurrence.end - occurrence.start < LONGEST
    )


@rule(Stage.CONNECT, Calendar)
def notice_clash(step: Step) -> None:
    """Announce the first clash among the next few occurrences of an entry that is new or has moved."""
    entry, known = step.event, version_before(step)
    assert isinstance(entry, Calendar)
    unmoved = known and all(getattr(known.entry, name) == getattr(entry, name) for name in SCHEDULE_FIELDS)
    if unmoved or not version_wins(step):
        return
    entries = step.space.index(Entries)
    node = entries.by_uid[entry.uid][entry.recurrence_id]
    since = max(step.now, node.start or step.now)
    for ours in islice(entries.of_entry(entry.uid, since), CHECKED_OCCURRENCES):
        if entries.node_of(ours) is not node or not _takes_time(ours):
            continue
        for other in entries.around(ours.start, ours.end):
            if other.entry.uid != entry.uid and _takes_time(other):
                at = max(ours.start, other.start).astimezone(step.zone)
                titles = one_line(entry.title), one_line(other.entry.title)
                why = f'"{titles[0]}" clashes with "{titles[1]}" on {at:%Y-%m-%d at %H:%M}.'
                step.announce(
                    "calendar.clash", node, why, evidence=[entries.node_of(other).event_id, step.logged.id]
                )
                return
