"""Files that people already have, read as events."""

from nucleate.streams.sources.hints import Hints, Home
from nucleate.streams.sources.reading import read_events, read_folder
from nucleate.streams.sources.source import Found, SourceError

__all__ = ["Found", "Hints", "Home", "SourceError", "read_events", "read_folder"]
