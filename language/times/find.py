"""Find every time that a text mentions, and let neighbouring phrases complete each other."""

from dataclasses import replace
from datetime import datetime
from typing import Literal, NamedTuple

from nucleate.language.lexicon import entries
from nucleate.language.times.clock import seconds_from
from nucleate.language.times.context import is_moved, meridiem_hint, role_of
from nucleate.language.times.matcher import likely_sentences
from nucleate.language.times.model import Duration, Reference, Slots, TimeFields, TimeMention, slot_set
from nucleate.language.times.parser import Phrase, PhraseParser
from nucleate.language.times.resolve import resolve
from nucleate.language.times.tokens import TaggedTokens, tag_tokens
from nucleate.language.times.words import LISTS

_LONGEST_CLAUSE_WORDS = 12
_A_DAY = Duration(days=1)

RANGE_WORDS = entries("to - until through")
LIST_WORDS = RANGE_WORDS | entries("or and /")
CLAUSE_BREAKS = entries(", . ! ? ; but so because then") | {"\n"}
DATE_SLOTS = slot_set("days weekday weekdays day month year quarter holiday unit from_now every")


class ResolvedPhrase(NamedTuple):
    phrase: Phrase
    mention: TimeMention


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
    sentences = likely_sentences(text)
    if not sentences:
        return []
    tokens = tag_tokens(text, sentences)
    reference = Reference(now, now.date(), 1 if prefer == "future" else -1)
    phrases = _share_date_slots(tokens, list(PhraseParser(tokens, reference.origin, day_first=day_first)))
    resolved: list[ResolvedPhrase] = []
    for phrase in phrases:
        previous = resolved[-1] if resolved else None
        try:
            if (
                previous
                and _form_a_range(tokens, previous, phrase)
                and (whole := _range(tokens, previous, phrase, reference))
            ):
                resolved[-1] = whole
            elif slots := _borrow_day(tokens, previous, phrase, reference):
                resolved.append(ResolvedPhrase(phrase, _mention(tokens, phrase, slots, reference)))
        except (ValueError, OverflowError):
            continue
    return [each.mention for each in resolved]


def _mention(tokens: TaggedTokens, phrase: Phrase, slots: Slots, reference: Reference) -> TimeMention:
    first, stop = phrase.first, phrase.stop
    fields = TimeFields(**slots)
    if fields.hour is not None and not (fields.meridiem or fields.exact):
        fields.hint = meridiem_hint(tokens, first, stop)
    start, end, grain, rule = resolve(fields, reference, dated=not DATE_SLOTS.isdisjoint(slots))
    role = fields.role or role_of(tokens, first, stop)
    dated = fields.relative or not DATE_SLOTS.isdisjoint(phrase.slots)
    inside = tokens.words[first:stop]
    span = tokens.span(first, stop + (tokens.words[stop] == ")" and inside.count("(") > inside.count(")")))
    text = tokens.text[span[0] : span[1]]
    return TimeMention(text, span, start, end, grain, dated, role, rule, zoned=bool(fields.zone))


def _form_a_range(tokens: TaggedTokens, opening: ResolvedPhrase, closing: Phrase) -> bool:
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


def _range(
    tokens: TaggedTokens, opening: ResolvedPhrase, closing: Phrase, reference: Reference
) -> ResolvedPhrase | None:
    """One mention from the start of `opening` to the end of `closing`. None if that runs backwards."""
    begins = opening.mention
    now = begins.start if DATE_SLOTS.isdisjoint(closing.slots) else reference.now
    ends = _mention(tokens, closing, closing.slots, Reference(now, begins.start.date(), 1))
    if seconds_from(begins.start, ends.end) <= 0:
        return None
    span = begins.span[0], ends.span[1]
    whole = replace(begins, text=tokens.text[span[0] : span[1]], span=span, end=ends.end)
    return ResolvedPhrase(Phrase(opening.phrase.first, closing.stop, {}), whole)


def _share_date_slots(tokens: TaggedTokens, phrases: list[Phrase]) -> list[Phrase]:
    """Copy a week, a year or a day along a list: in "Thursday or Friday next week", both are next week."""
    for at in range(1, len(phrases)):
        one, other = phrases[at - 1], phrases[at]
        link = tokens.words[one.stop]
        if other.first == one.stop + 1 and link in LIST_WORDS and not is_moved(tokens, one.first):
            phrases[at - 1] = one._replace(slots=_shared_slots(other.slots, one.slots) | one.slots)
            if link not in RANGE_WORDS and "weekday" in other.slots:
                phrases[at] = other._replace(slots=_shared_slots(one.slots, other.slots) | other.slots)
    return phrases


def _shared_slots(source: Slots, target: Slots) -> Slots:
    date_slots = DATE_SLOTS & target.keys()
    if (
        date_slots == {"weekday"}
        and "which" not in target
        and "weekday" in source
        and source.get("unit") == "week"
    ):
        return {"unit": "week", "shift": source.get("shift", 0)}
    if "month" in target and "month" in source and "year" in source:
        return {"year": source["year"] - (target["month"] > source["month"])}
    if not date_slots and "hour" in target and "hour" in source and "every" not in source:
        return {
            slot: source[slot]
            for slot in source
            if slot in DATE_SLOTS or slot in ("which", "shift", "length", "sign")
        }
    return {}


def _borrow_day(
    tokens: TaggedTokens, previous: ResolvedPhrase | None, phrase: Phrase, reference: Reference
) -> Slots | None:
    """The phrase's slots, with the day of the previous mention if the phrase names none.

    None if the phrase counts from a time that the text does not give.
    """
    slots = phrase.slots
    if previous is None:
        if "relative" not in slots:
            return slots
        # "Remind me the day before" speaks of a day that is not in the text, and not of yesterday.
        recalled = not LISTS["past_verbs"].isdisjoint(tokens.before(phrase.first, _LONGEST_CLAUSE_WORDS))
        counts_from_now = (
            reference.direction < 0 or recalled or (slots["sign"] > 0 and slots["length"] == _A_DAY)
        )
        return slots | {"from_now": True} if counts_from_now else None
    days = (previous.mention.start.date() - reference.now.date()).days
    if "relative" in slots and slots["length"].seconds:
        start = previous.mention.start
        clock = {"days": days, "hour": start.hour, "minute": start.minute, "exact": True}
        return slots | clock if previous.mention.grain == "time" else None
    if "relative" in slots:
        return slots | {"days": days}
    if DATE_SLOTS.isdisjoint(slots) and _sets_the_day(tokens, previous, phrase):
        part = previous.phrase.slots.get("part") if previous.mention.grain == "part" else None
        return {"part": part} | slots | {"days": days}
    return slots


def _sets_the_day(tokens: TaggedTokens, previous: ResolvedPhrase, phrase: Phrase) -> bool:
    """Whether the previous mention is a day in the same clause, as in "on Friday we meet at 3"."""
    (first, stop, slots), mention = previous
    if not mention.dated or mention.grain not in ("day", "part", "time") or slots.keys() == {"from_now"}:
        return False
    opens_sentence = len(tokens.before(first, 2)) < 2
    stop += opens_sentence and tokens.words[stop] == ","
    near = phrase.first - stop <= _LONGEST_CLAUSE_WORDS
    return near and CLAUSE_BREAKS.isdisjoint(tokens.words[stop : phrase.first])
