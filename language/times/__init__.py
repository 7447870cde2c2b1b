"""Read English dates, times, ranges and recurrences out of running text.

`tokens` tags the words. `matcher` finds the patterns of `grammar` in them. `parser` joins the matches
that pass their `guards` into phrases, and `resolve` places each phrase on the calendar.
"""

from nucleate.language.times.find import find_times
from nucleate.language.times.model import TimeMention

__all__ = ["TimeMention", "find_times"]
