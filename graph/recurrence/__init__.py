"""When a rule repeats, and when a calendar entry takes place."""

from nucleate.graph.recurrence.occurrence import Occurrence
from nucleate.graph.recurrence.starts import repeats
from nucleate.graph.recurrence.versions import occurrences

__all__ = ["Occurrence", "occurrences", "repeats"]
