"""What a phrase takes from the one beside it."""

from typing import NamedTuple

from nucleate.language.times.context import is_moved
from nucleate.language.times.doubts import PAST_VERBS
from nucleate.language.times.links import CLAUSE_BREAKS, DATING_SLOTS, LIST_WORDS, RANGE_WORDS
from nucleate.language.times.meaning import Length, Slots, Standpoint
from nucleate.language.times.mention import TimeMention
from nucleate.language.times.phrases import Phrase
from nucleate.language.times.tokens import Tokens

_LONGEST_CLAUSE_WORDS = 12
_A_DAY = Length(days=1)


class ResolvedPhrase(NamedTuple):
    phrase: Phrase
    mention: TimeMention


def share_setting(tokens: Tokens, phrases: list[Phrase]) -> list[Phrase]:
    """In "Thursday or Friday next week" both days lie in next week; likewise for a year or a day."""
    for at in range(1, len(phrases)):
        one, other = phrases[at - 1], phrases[at]
        link = tokens.words[one.stop]
        if other.first == one.stop + 1 and link in LIST_WORDS and not is_moved(tokens, one.first):
            phrases[at - 1] = one._replace(slots=_setting(other.slots, one.slots) | one.slots)
            if link not in RANGE_WORDS and "weekday" in other.slots:
                phrases[at] = other._replace(slots=_setting(one.slots, other.slots) | other.slots)
    return phrases


def _setting(giver: Slots, taker: Slots) -> Slots:
    dating = DATING_SLOTS & taker.keys()
    if dating == {"weekday"} and "which" not in taker and "weekday" in giver and giver.get("unit") == "week":
        return {"unit": "week", "shift": giver.get("shift", 0)}
    if "month" in taker and "month" in giver and "year" in giver:
        return {"year": giver["year"] - (taker["month"] > giver["month"])}
    if not dating and "hour" in taker and "hour" in giver and "every" not in giver:
        return {
            slot: giver[slot]
            for slot in giver
            if slot in DATING_SLOTS or slot in ("which", "shift", "length", "sign")
        }
    return {}


def bound_a_range(tokens: Tokens, opening: ResolvedPhrase, closing: Phrase) -> bool:
    """Whether two phrases are the ends of one range, such as "from Monday to Friday"."""
    first, stop, slots = opening.phrase
    if (
        closing.first != stop + 1
        or not slots
        or "every" in slots
        or closing.slots.keys() & {"every", "relative"}
    ):
        return False
    link, lead = tokens.words[stop], tokens.words[first - 1]
    return (link in RANGE_WORDS or (link, lead) == ("and", "between")) and not is_moved(tokens, first)


def borrow_day(
    tokens: Tokens, previous: ResolvedPhrase | None, phrase: Phrase, point: Standpoint
) -> Slots | None:
    """The phrase's slots, with the day of the mention before it where it has none. None if it needs one."""
    slots = phrase.slots
    if previous is None:
        if "relative" not in slots:
            return slots
        # "Remind me the day before" speaks of a day that is not in the text, and not of yesterday.
        recalled = not PAST_VERBS.isdisjoint(tokens.before(phrase.first, _LONGEST_CLAUSE_WORDS))
        counts_from_now = point.direction < 0 or recalled or (slots["sign"] > 0 and slots["length"] == _A_DAY)
        return slots | {"from_now": True} if counts_from_now else None
    days = (previous.mention.start.date() - point.now.date()).days
    if "relative" in slots and slots["length"].seconds:
        start = previous.mention.start
        clock = {"days": days, "hour": start.hour, "minute": start.minute, "exact": True}
        return slots | clock if previous.mention.grain == "time" else None
    if "relative" in slots:
        return slots | {"days": days}
    if DATING_SLOTS.isdisjoint(slots) and _sets_the_day(tokens, previous, phrase):
        part = previous.phrase.slots.get("part") if previous.mention.grain == "part" else None
        return {"part": part} | slots | {"days": days}
    return slots


def _sets_the_day(tokens: Tokens, previous: ResolvedPhrase, phrase: Phrase) -> bool:
    (first, stop, slots), mention = previous
    if not mention.dated or mention.grain not in ("day", "part", "time") or slots.keys() == {"from_now"}:
        return False
    opens_sentence = len(tokens.before(first, 2)) < 2
    stop += opens_sentence and tokens.words[stop] == ","
    near = phrase.first - stop <= _LONGEST_CLAUSE_WORDS
    return near and CLAUSE_BREAKS.isdisjoint(tokens.words[stop : phrase.first])
