"""Words that name a time, kept so that they can be read again in another zone."""

from datetime import datetime, tzinfo
from typing import NamedTuple, Self

from nucleate.language import TimeMention, find_times

CONTEXT_CHARACTERS = 120
"""Kept on each side, because the day of a clock time, or whether it is after noon, may be said there."""


class Passage(NamedTuple):
    text: str
    start: int
    stop: int
    """Only the times that begin from `start` to `stop` count. The rest of the text is their context."""

    at: datetime
    reminder: bool = False
    moved: bool = False

    @classmethod
    def whole(cls, text: str, at: datetime) -> Self:
        return cls(text, 0, len(text), at)

    def trimmed(self) -> Self:
        cut = self.text.rfind(" ", 0, max(0, self.start - CONTEXT_CHARACTERS)) + 1
        text = self.text[cut : self.stop + CONTEXT_CHARACTERS]
        return self._replace(text=text, start=self.start - cut, stop=self.stop - cut)

    def times(self, zone: tzinfo, *, day_first: bool) -> list[TimeMention]:
        found = find_times(self.text, self.at.astimezone(zone), day_first=day_first)
        return [each for each in found if self.start <= each.span[0] < self.stop]
