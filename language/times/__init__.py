"""Read English dates, times, ranges and recurrences out of running text.

`tokens` tags the words. `matcher` finds the patterns of `grammar` in them. `parser` joins the matches
that pass their `guards` into phrases, and `resolve` places each phrase on the calendar.

`spans` reads words that are known to be a time, in seven languages: `rewriting` turns them into English,
and `schedule` reads that English whole.
"""

from nucleate.language.times.find import find_times
from nucleate.language.times.model import TimeMention
from nucleate.language.times.spans import read_times

__all__ = ["TimeMention", "find_times", "read_times"]
