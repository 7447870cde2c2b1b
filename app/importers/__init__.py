"""Read the files that people already have as events. `registry.py` lists the formats."""

from nucleate.importers.files import read_events, read_folder
from nucleate.importers.source import Hints, ImportedRecord, SourceError, SpaceDefaults

__all__ = ["Hints", "ImportedRecord", "SourceError", "SpaceDefaults", "read_events", "read_folder"]
