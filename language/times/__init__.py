"""Read English dates, times, ranges and recurrences out of running text.

Text becomes `tokens`; `shapes` match runs of them as `pieces`; `phrases` joins the pieces that
belong together and survive their `doubts`; `resolve` places each phrase on the calendar.
"""

from nucleate.language.times.find import find_times
from nucleate.language.times.mention import TimeMention

__all__ = ["TimeMention", "find_times"]
