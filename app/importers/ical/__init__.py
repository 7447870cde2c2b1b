"""iCalendar (RFC 5545): one `calendar` event for each VEVENT and VTODO.

The icalendar library parses parameters, durations, offsets and rules, and knows the Windows zone
names. Its whole-file parser is not used: that keeps no line numbers, stops at one broken component,
and remembers each VTIMEZONE for the life of the process.
"""

import re
from collections.abc import Iterator

from nucleate.importers.lines import Line
from nucleate.importers.source import ImportedRecord, Source

BEGINNING = re.compile(rb"\s*BEGIN\s*:\s*V(?:CALENDAR|EVENT|TODO|TIMEZONE)\s*\Z", re.IGNORECASE)


def starts_at(line: Line, source: Source) -> bool:
    return BEGINNING.match(line.text) is not None


def read(source: Source) -> Iterator[ImportedRecord]:
    # Importing icalendar is slow, and most commands never need it.
    from nucleate.importers.ical.entries import read_entries

    return read_entries(source)
