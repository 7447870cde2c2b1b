"""When a rule repeats, and when a calendar entry takes place."""

from nucleate.graph.calendar.recurrence.occurrence import Occurrence, occurrences
from nucleate.graph.calendar.recurrence.starts import repeats

__all__ = ["Occurrence", "occurrences", "repeats"]
