"""Files that people already have, read as events."""

from nucleate.importers.hints import Hints, Home
from nucleate.importers.reading import read_events, read_folder
from nucleate.importers.source import ImportedRecord, SourceError

__all__ = ["Hints", "Home", "ImportedRecord", "SourceError", "read_events", "read_folder"]
