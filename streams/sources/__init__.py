"""Files that people already have, read as events."""

from nucleate.streams.sources.formats import read_events
from nucleate.streams.sources.source import Found, SourceError

__all__ = ["Found", "SourceError", "read_events"]
