"""The grammar: the shapes of the pieces from which phrases are joined.

A shape is a row of steps. A step is a word or a TAG, or several of them parted by `|`, and `>slot`
keeps its value under that name. Steps in `[brackets]` may be left out together. The longest match
is tried first, and among equals the one that is listed first.
"""

from typing import Any, NamedTuple

from nucleate.language.times import doubts as d
from nucleate.language.times.holidays import HOLIDAYS
from nucleate.language.times.meaning import Length, Slots


class Shape(NamedTuple):
    steps: str
    doubt: d.Doubt
    slots: Slots


def _shape(steps: str, doubt: d.Doubt = d.SURE, **slots: Any) -> Shape:
    return Shape(steps, doubt, slots)


_ANCHOR = "days weekday day holiday"
_PERIOD = "unit month year quarter"
_DAY = "DAY|ORDINAL>day"
_TO = "-|to|until|through"
_MINUTE = "[COLON|DOT MM>minute]"
_END = "HOUR>end_hour [COLON|DOT MM>end_minute]"
_AM = "MERIDIEM>meridiem"
_HEDGE = "[about|around|another|like]"
_LAST_SECOND: Slots = {"hour": 23, "minute": 59, "second": 59, "exact": True}

# These fill no slot, and so only keep their words from being read as anything else.
_IDIOMS = [
    _shape("24 SLASH 7"),
    _shape("good morning|afternoon|evening|night"),
    _shape("every now and then|again"),
    _shape("one day|morning|evening|night"),
    _shape("in this day and age"),
]

_DATES = [
    _shape("DAYS>days"),
    _shape("[this|the] [WHICH>which] WEEKDAY>weekday", d.OPEN_WEEKDAY),
    _shape("[this] WHICH>which ANY_WEEKDAY>weekday"),
    _shape("ANY_WEEKDAY>weekday", d.VERB_WEEKDAY),
    _shape("[the] ANY_WEEKDAY>weekday after next", which="next", length=Length(days=7)),
    _shape("[the] ANY_WEEKDAY>weekday before last", which="last", length=Length(days=-7)),
    _shape("[the] next|following day", d.CLOSED, days=1),
    _shape("the previous day", d.CLOSED, days=-1),
    _shape(f"[the] {_DAY} [of|SEP] MONTH>month"),
    _shape(f"[the] {_DAY} of|SEP VERB_MONTH>month"),
    _shape(f"[the] {_DAY} VERB_MONTH>month", d.CLOSED),
    _shape("[the] PLAIN_ORDINAL>day VERB_MONTH>month", d.NOT_A_VERB),
    _shape(f"[the] {_DAY} day of ANY_MONTH>month"),
    _shape("D>day . MONTH>month"),
    _shape(f"WHICH>which {_DAY} [of] ANY_MONTH>month"),
    _shape(f"[WHICH>which] MONTH>month [the|SEP] {_DAY}", d.NOT_A_LENGTH),
    _shape(f"[WHICH>which] VERB_MONTH>month [the|SEP] {_DAY}", d.VERB_MONTH_FIRST),
    _shape("ANY_MONTH>month , [the] PLAIN_ORDINAL>day", d.CLOSED),
    _shape(f"[the] {_DAY} {_TO} [the] DAY|ORDINAL>end_day [of] ANY_MONTH>month", d.NAMED_RANGE),
    _shape(f"[the] {_DAY} and [the] DAY|ORDINAL>end_day [of] ANY_MONTH>month", d.NAMED_BETWEEN),
    _shape(f"ANY_MONTH>month {_DAY} {_TO} [the] DAY|ORDINAL>end_day", d.RANGE),
    _shape(f"ANY_MONTH>month {_DAY} and [the] DAY|ORDINAL>end_day", d.BETWEEN),
    _shape("[the] PLAIN_ORDINAL>day [of]", d.OF_A_MONTH),
    _shape("the PLAIN_ORDINAL>day", d.PLAIN_ORDINAL),
    _shape("the PLAIN_ORDINAL>day", d.LONE_ORDINAL),
    _shape("[the] ORDINAL>day", d.ORDINAL),
    _shape("[the] ORDINAL>day of", d.OF_A_MONTH),
    _shape("[the] ORDINAL>day of the month", d.CLOSED),
    _shape("BIG_D>day", d.DAY_NUMBER),
    _shape("D>day at", d.DAY_NUMBER._replace(ending="any")),
    _shape("PLAIN_MONTH>month"),
    _shape("ANY_MONTH>month", d.LONE_MONTH),
    _shape("march", d.LONE_MARCH, month=3),
    _shape("WHICH>which MONTH>month"),
    _shape("WHICH>which VERB_MONTH>month", d.NAMED_MONTH),
    _shape("[the] [year] NEAR_YEAR>year", d.LONE_YEAR),
    _shape("[SEP] YEAR>year", d.YEAR),
    _shape("' YY>year", d.YEAR),
    _shape("D>day [SEP] ANY_MONTH>month SEP YY>year"),
    _shape("ANY_MONTH>month SEP D>day SEP YY>year"),
    _shape("YY>year", d.SHORT_YEAR),
    _shape("CENTURY>century [hundred|oh] [and] SPELLED>year", d.YEAR),
    _shape("two thousand [and] SPELLED>year", d.YEAR, century=20),
    _shape("two thousand", d.YEAR, year=2000),
]

_NUMERIC_DATES = [
    _shape("YEAR>year SEP M>month SEP D>day"),
    _shape("YEAR>year SEP BIG_D>day SEP M>month"),
    _shape("YEAR>year [SEP|,] ANY_MONTH>month [SEP] D|ORDINAL>day", d.NOT_A_LENGTH),
    _shape("YEAR>year SEP D>day SEP ANY_MONTH>month"),
    _shape("D>day SEP YEAR>year SEP ANY_MONTH>month"),
    _shape("ANY_MONTH>month SEP YEAR>year SEP D>day"),
    _shape("YYYYMMDD>compact", d.COMPACT),
    _shape("D>left SLASH|DASH D>right SLASH|DASH YEAR>year"),
    _shape("D>left SLASH|DASH D>right SLASH|DASH YY>year", d.UNVERSIONED),
    _shape("D>left / D>right / YEAR>year"),
    _shape("D>left DOT D>right DOT YEAR>year", d.UNVERSIONED, day_first=True),
    _shape("D>left DOT D>right DOT YY>year", d.VERSION_LIKE, day_first=True),
    _shape("BIG_D|PADDED>day DOT PADDED>month DOT YY>year", d.UNVERSIONED),
    _shape("D>day DOT M>month .", d.DOTTED),
    _shape("BIG_D>day DOT M>month", d.DECIMAL_LIKE),
    _shape("BIG_D|PADDED>left SLASH M>right", d.SCORE_LIKE),
    _shape("M>left SLASH BIG_D|PADDED>right", d.SCORE_LIKE),
    _shape("M>left SLASH M>right", d.FRACTION_LIKE),
    _shape("M>month SLASH NEAR_YEAR>year", d.FRACTION_LIKE),
    _shape("NEAR_YEAR>year DASH M>month", d.LONE_YEAR),
]

_PERIODS = [
    _shape("SHIFT>shift PERIOD>unit", d.PERIOD),
    _shape("this coming|upcoming weekend", unit="weekend"),
    _shape("[the] coming|upcoming weekend", unit="weekend"),
    _shape("this past weekend", unit="weekend", shift=-1),
    _shape("the weekend", d.THE_PERIOD, unit="weekend"),
    _shape("[the] PERIOD>unit after next", shift=2),
    _shape("[the] PERIOD>unit before last", shift=-2),
    _shape("q Q>quarter"),
    _shape("[the] EDGE>edge of [the] PERIOD>unit", d.PERIOD),
    _shape("week|month|quarter|year>unit [-|'s] end", d.CLOSED, edge="end"),
    _shape("eow", unit="week", edge="end"),
    _shape("eom", unit="month", edge="end"),
    _shape("eoq", unit="quarter", edge="end"),
    _shape("eoy", unit="year", edge="end"),
    _shape("midweek", unit="week", edge="middle"),
    _shape("mid [-] week|month|year>unit", edge="middle"),
    _shape("later in the week|month|year>unit", edge="late"),
    _shape(
        "[the] EDGE>edge [of]", d.needs(_PERIOD, "to will we i they")._replace(never_before=d.PREPOSITIONS)
    ),
    _shape("mid [-]", d.needs(_PERIOD), edge="middle"),
    _shape("early|late>edge [in]", d.needs(_PERIOD, "be was were am is are running")),
    _shape("[the] NTH>nth ANY_WEEKDAY>weekday of|in", d.needs("month unit every")),
    _shape("[the] NTH>nth day|week|weekend>nth_of of|in", d.needs("month unit every")),
    _shape("[the] NTH>nth business|working day of|in", d.needs("month unit every"), nth_of="workday"),
    _shape("the month", d.Doubt(after=frozenset({"nth"})), unit="month"),
    _shape("[the] week|weekend>enclosing of|commencing|beginning|starting", d.needs("day holiday")),
]

_OFFSETS = [
    _shape("[right] now", d.NOW, from_now=True),
    _shape("right now|away", from_now=True),
    _shape("at this|the [present] time|moment", d.NOW, from_now=True),
    _shape("asap", from_now=True),
    _shape("as soon as possible", from_now=True),
    _shape(f"in {_HEDGE} LENGTH>length ['s|'] [time]", d.AHEAD, from_now=True),
    _shape(f"in {_HEDGE} LENGTH>length from now", from_now=True),
    _shape("in|within LENGTH>length SIGN>sign", d.needs(f"{_ANCHOR} year")),
    _shape("within [the] [next] LENGTH>length", d.NOT_OF, from_now=True, role="by"),
    _shape("within the [next] UNIT>one", from_now=True, role="by"),
    _shape("in|over|during the next|coming LENGTH>length", from_now=True, role="by"),
    _shape("in|over|during the next|coming UNIT>one", d.NOT_OF, from_now=True, role="by"),
    _shape("in under LENGTH>length", d.AHEAD, from_now=True, role="by"),
    _shape("in less than LENGTH>length", d.AHEAD, from_now=True, role="by"),
    _shape("[the] last|past LENGTH>length", d.RECENT, from_now=True, until_now=True, sign=-1),
    _shape("LENGTH>length from now", from_now=True),
    _shape("LENGTH>length later|hence", d.LATER, from_now=True),
    _shape("after LENGTH>length", d.AFTER_A_WHILE, from_now=True),
    _shape("LENGTH>length ago", from_now=True, sign=-1),
    _shape("LENGTH>length back|earlier", d.NOW, from_now=True, sign=-1),
    _shape("LENGTH>length SIGN>sign", d.needs(f"{_ANCHOR} hour")),
    _shape("LENGTH>length prior to", d.needs(f"{_ANCHOR} hour"), sign=-1),
    _shape("[the] day|week>one after|before>sign", d.needs(_ANCHOR, "all every each")),
    _shape("the day|week>one after|before>sign", d.Doubt(ending="stop"), relative=True),
    _shape("[the] ANY_WEEKDAY>toward after|before>sign", d.needs("day holiday")),
    _shape("a|one|1 week [on]", d.WEEK_ON, length=Length(days=7)),
    _shape("two|2 weeks on", d.WEEK_ON, length=Length(days=14)),
    _shape("a fortnight [on]", d.WEEK_ON, length=Length(days=14)),
    _shape("week|fortnight>one", d.FRIDAY_WEEK),
]

_CLOCKS = [
    _shape(f"HOUR>hour {_MINUTE} [oclock|ish] {_AM} [ish]"),
    _shape(f"HOUR12>hour SPELLED_MINUTE|MM>minute {_AM}"),
    _shape(f"HHMM>hhmm {_AM}"),
    _shape(f"HOUR12>hour {_MINUTE} SHORT_MERIDIEM>meridiem", d.PRICE_LIKE),
    _shape("[T] HOUR>hour COLON MM>minute COLON MM>second [DOT DIGITS]", d.COLON_TIME, exact=True),
    _shape(f"HOUR>hour COLON MM>minute COLON MM>second {_AM}"),
    _shape("T HOUR>hour [COLON MM>minute]", d.Doubt(after=frozenset({"day"})), exact=True),
    _shape("HOUR>hour COLON MM>minute [H|hrs]", d.COLON_TIME),
    _shape("HOUR>hour H MM>minute", d.LED_CLOCK, exact=True),
    _shape("BIG_D>hour H MM>minute", d.NOT_A_DURATION),
    _shape(
        "HOUR>hour H", d.PRICE_LIKE._replace(after=frozenset(), leads=frozenset({"at", "by"})), exact=True
    ),
    _shape("PADDED_HHMM>hhmm hrs|hours|H", exact=True),
    _shape("HHMM>hhmm [hrs|hours|H]", d.MILITARY),
    _shape("HOUR12>hour oclock [ish]"),
    _shape(f"HOUR12>hour {_MINUTE} [-] ish", d.UNCOUNTED),
    _shape("HOUR>hour DOT MM>minute", d.PRICE_LIKE),
    _shape("HOUR12>hour [-] SPELLED_MINUTE>minute", d.LED_CLOCK),
    _shape("HOUR12>hour oh SPELLED>minute", d.LED_CLOCK),
    _shape(f"[a] FRACTION|ROUND>minute [-] past HOUR12>hour [{_AM}]"),
    _shape(f"[a] quarter after HOUR12>hour [{_AM}]", minute=15),
    _shape(f"MINUTES>minute [minutes|mins|min] past HOUR12>hour [{_AM}]"),
    _shape(f"[a] quarter to|until HOUR12>hour [{_AM}]", minutes_to=15),
    _shape(f"MINUTES>minutes_to minutes|mins to HOUR12>hour [{_AM}]", d.CLOSED),
    _shape(f"ROUND>minutes_to to HOUR12>hour [{_AM}]", d.MINUTES_TO),
    _shape("5|10|20|25>minutes_to to HOUR12>hour", d.AT_HOUR),
    _shape("half HOUR12>hour", d.CLOSED, minute=30),
    _shape("[12|twelve] noon [ish]", hour=12, exact=True),
    _shape("[12|twelve] midnight", d.CLOSED, hour=24, exact=True),
    _shape("[the] end of [the] day", d.END_OF_DAY, **_LAST_SECOND),
    _shape("eod", **_LAST_SECOND),
    _shape("[the] end of", d.needs(_ANCHOR), **_LAST_SECOND),
    _shape("cob|eob|eop", d.NOT_CORN, hour=17, exact=True),
    _shape("[the] close|end of [the] business|play|workday [day]", hour=17, exact=True),
    _shape(f"HOUR>hour {_MINUTE} [{_AM}] {_TO} {_END} MERIDIEM>end_meridiem", d.NAMED_RANGE),
    _shape(f"HOUR>hour {_MINUTE} {_AM} {_TO} {_END}", d.RANGE),
    _shape(f"HOUR>hour COLON MM>minute {_TO} {_END}", d.RANGE),
    _shape(f"HOUR>hour {_MINUTE} [{_AM}] and {_END} [MERIDIEM>end_meridiem]", d.BETWEEN),
    _shape(f"HOUR>hour {_TO} noon", d.NAMED_RANGE, end_hour=12, end_meridiem="pm"),
    _shape("D>left DASH D>right", d.BESIDE_WEEKDAY, falls_on_weekday=True),
    _shape(f"HOUR>hour {_TO} {_END}", d.BARE_RANGE),
    _shape("HOUR>hour", d.BARE_HOUR),
    _shape("D>hour", d.AT_HOUR),
    _shape("HOUR12>hour", d.HOUR_BEFORE_PART),
    _shape("ZONE>zone [time]", d.ZONE),
    _shape("( ZONE>zone )", d.ZONE),
    _shape("utc|gmt +|->zone_sign HOUR>zone_hours [COLON MM>zone_minutes]", d.ZONE, zone="utc"),
    _shape("+|->zone_sign HOUR>zone_hours COLON MM>zone_minutes", d.ISO_ZONE, zone="utc"),
    _shape("+|->zone_sign HHMM>zone_hhmm", d.ISO_ZONE, zone="utc"),
]

_PARTS = [
    _shape("tonight", days=0, part="night"),
    _shape("last night", days=-1, part="night"),
    _shape("this PART>part", days=0),
    _shape("[the] next|following PART>part", days=1),
    _shape("[early|late] in the [early|late] morning|afternoon|evening>part"),
    _shape("[early|late|mid] PART>part", d.PART),
    _shape("the PART>part", d.PART),
    _shape("[the] PART>part of", d.needs(_ANCHOR)),
    _shape("MEAL>part [time]", d.MEAL),
    _shape("am", d.HALF_DAY, part="morning"),
    _shape("pm", d.HALF_DAY, part="afternoon"),
    _shape("first thing [in the morning]", d.FIRST_THING, part="first thing"),
    _shape("first thing DAYS>days morning", part="first thing"),
    _shape("first thing [on] ANY_WEEKDAY>weekday morning", part="first thing"),
]

_RECURRENCES = [
    _shape("every|each [single] UNIT>every", d.EVERY),
    _shape("every|each other|second|alternate UNIT>every", interval=2),
    _shape("every AMOUNT|NTH>interval [of] UNIT>every"),
    _shape("every half [an] hour", every="minute", interval=30),
    _shape("once a|an|per|every UNIT>every"),
    _shape("once every AMOUNT>interval UNIT>every"),
    _shape("EVERY>every", d.HABIT),
    _shape("nightly", d.HABIT, every="day", part="night"),
    _shape("every|each PART>part", every="day"),
    _shape("every|each EACH_WEEKDAY>weekdays", every="week"),
    _shape("every|each business|working|work|week day", every="week", weekdays=(0, 1, 2, 3, 4)),
    _shape("every|each other|second|2nd|alternate EACH_WEEKDAY>weekdays", every="week", interval=2),
    _shape("alternate|alternating WEEKDAYS>weekdays", every="week", interval=2),
    _shape("every|each NTH>nth ANY_WEEKDAY>weekday of|in the|each|every month", every="month"),
    _shape("every|each first|1st|last>nth ANY_WEEKDAY>weekday", every="month"),
    _shape("every|each third|3rd|fourth|4th>interval EACH_WEEKDAY>weekdays", every="week"),
    _shape("every|each ORDINAL>day [of the month]", d.CLOSED, every="month"),
    _shape("every|each", d.needs("month holiday"), every="year"),
    _shape(f"every|each ANY_WEEKDAY>from_weekday {_TO} ANY_WEEKDAY>to_weekday", every="week"),
    _shape(f"ANY_WEEKDAY>from_weekday {_TO} ANY_WEEKDAY>to_weekday", d.LISTED),
    _shape("WEEKDAYS|EACH_WEEKDAY>weekdays", d.LISTED),
    _shape("WEEKDAYS>weekdays", d.PLURAL_DAYS, every="week"),
    _shape("EACH_WEEKDAY>weekdays PARTS>part", every="week"),
]

_FEASTS = [
    _shape(f"[WHICH>which] {name}", d.FEAST if " " in name else d.BARE_FEAST, holiday=name)
    for name in HOLIDAYS
]

SHAPES = _IDIOMS + _RECURRENCES + _DATES + _NUMERIC_DATES + _PERIODS + _OFFSETS + _CLOCKS + _PARTS + _FEASTS
