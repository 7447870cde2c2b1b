"""Find every time that a text mentions."""

from dataclasses import replace
from datetime import datetime
from typing import Literal

from nucleate.language.times.clock import seconds_from
from nucleate.language.times.context import is_moved, meridiem_hint, role_of
from nucleate.language.times.doubts import PAST_VERBS
from nucleate.language.times.meaning import Meaning, Slots, Standpoint
from nucleate.language.times.mention import TimeMention
from nucleate.language.times.phrases import Phrase, PhraseReader
from nucleate.language.times.resolve import resolve
from nucleate.language.times.tokens import Tokens, tokenize
from nucleate.language.times.triggers import may_hold_time
from nucleate.language.times.words import words

_DATING = words("days weekday weekdays day month year quarter holiday unit from_now every")
_RANGE_WORDS = words("to - until through")
_CLAUSE_BREAKS = words(", . ! ? ; but so because then") | {"\n"}
_LONGEST_CLAUSE_WORDS = 12


def find_times(
    text: str, now: datetime, *, day_first: bool = False, prefer: Literal["future", "past"] = "future"
) -> list[TimeMention]:
    """The dates, times, ranges and recurrences in an English text, in the order they are written.

    `now` is when the text was said, in the space's zone. `day_first` reads 3/4 as 3 April, and
    `prefer` settles expressions that name no direction, such as "on Friday" or "at 9".
    """
    if now.utcoffset() is None:
        raise ValueError(f"now={now.isoformat()} has no zone; give it the space's zone as its tzinfo")
    if prefer not in ("future", "past"):
        raise ValueError(f"prefer={prefer!r} is not a direction; use 'future' or 'past'")
    if not may_hold_time(text):
        return []
    tokens = tokenize(text)
    point = Standpoint(now, now.date(), 1 if prefer == "future" else -1)
    read: list[tuple[Phrase, TimeMention]] = []
    for phrase in PhraseReader(tokens, point.origin, day_first=day_first):
        try:
            if read and (whole := _as_range(tokens, *read[-1], phrase, point)):
                read[-1] = Phrase(read[-1][0].first, phrase.stop, {}), whole
            elif leaning := _leaning(tokens, phrase, read[-1] if read else None, point):
                read.append((phrase, _mention(tokens, phrase, leaning, point)))
        except (ValueError, OverflowError):
            continue
    return [mention for _, mention in read]


def _mention(tokens: Tokens, phrase: Phrase, slots: Slots, point: Standpoint) -> TimeMention:
    fields = {slot: value for slot, value in slots.items() if slot not in ("role", "relative")}
    said = Meaning(**fields)
    if said.hour is not None and not (said.meridiem or said.exact):
        said.hint = meridiem_hint(tokens, phrase.first, phrase.stop)
    start, end, grain, rule = resolve(said, point, dated=not _DATING.isdisjoint(slots))
    span = tokens.span(phrase.first, phrase.stop)
    role = slots.get("role") or role_of(tokens, phrase.first, phrase.stop)
    dated = "relative" in slots or not _DATING.isdisjoint(phrase.slots)
    return TimeMention(tokens.text[span[0] : span[1]], span, start, end, grain, dated, role, rule)


def _leaning(
    tokens: Tokens, phrase: Phrase, previous: tuple[Phrase, TimeMention] | None, point: Standpoint
) -> Slots | None:
    """The phrase's slots, with the day that it takes from the time mentioned before it."""
    slots = phrase.slots
    if previous is None:
        if "relative" not in slots:
            return slots
        # "Remind me the day before" speaks of a day that is not in the text.
        recalled = point.direction < 0 or not PAST_VERBS.isdisjoint(tokens.before(phrase.first, 8))
        return slots | {"days": 0} if slots["sign"] > 0 or recalled else None
    earlier, mention = previous
    days = (mention.start.date() - point.now.date()).days
    if "relative" in slots:
        return slots | {"days": days}
    gap = phrase.first - earlier.stop
    if _DATING.isdisjoint(slots) and mention.dated and gap <= _LONGEST_CLAUSE_WORDS:
        one_clause = _CLAUSE_BREAKS.isdisjoint(tokens.words[earlier.stop + 1 : phrase.first])
        stopped = tokens.words[earlier.stop] in _CLAUSE_BREAKS and (
            tokens.words[earlier.stop] != "," or len(tokens.before(earlier.first, 2)) > 1
        )
        if one_clause and not stopped and mention.grain in ("day", "part", "time") and days >= 0:
            part = {"part": earlier.slots["part"]} if "part" in earlier.slots else {}
            return part | slots | {"days": days}
    return slots


def _as_range(
    tokens: Tokens, opening: Phrase, begins: TimeMention, closing: Phrase, point: Standpoint
) -> TimeMention | None:
    """Two phrases as the one range that they bound, such as "from Monday to Friday"."""
    if closing.first != opening.stop + 1 or not opening.slots or begins.rule or "every" in closing.slots:
        return None
    link, lead = tokens.words[opening.stop], tokens.words[opening.first - 1]
    if not (link in _RANGE_WORDS or (link, lead) == ("and", "between")) or is_moved(tokens, opening.first):
        return None
    if "relative" in closing.slots:
        return None
    onward = Standpoint(
        point.now if begins.dated and _DATING & closing.slots.keys() else begins.start, begins.start.date(), 1
    )
    ends = _mention(tokens, closing, closing.slots, onward)
    if seconds_from(begins.start, ends.end) <= 0:
        return None
    span = begins.span[0], ends.span[1]
    return replace(begins, text=tokens.text[span[0] : span[1]], span=span, end=ends.end)
