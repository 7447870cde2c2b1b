"""The patterns from which phrases are built.

A pattern is a row of steps. A step is a word or a TAG, or several of them separated by `|`, and `>slot`
captures its value under that name. Steps in `[brackets]` may be left out together. The longest match
is tried first, and among equals the one that is listed first.
"""

from typing import Any

from nucleate.language.times import guards as g
from nucleate.language.times.gregorian import HOLIDAYS
from nucleate.language.times.model import Duration, Slots
from nucleate.language.times.words import WORKDAYS

ANCHOR = "days weekday day holiday"
TO = "-|to|until|through"


class Pattern:
    def __init__(self, steps: str, guard: g.Guard = g.UNGUARDED, **slots: Any) -> None:
        self.steps, self.guard, self.slots = steps, guard, slots


_DAY_STEP = "DAY|ORDINAL>day"

_PERIOD = "unit month year quarter"
_HEDGE = "[about|around|another|like|exactly|just]"
_AT_THIS_TIME: Slots = {"from_now": True, "keeps_clock": True}

_MINUTE = "[COLON|DOT MM>minute]"
_END = "HOUR>end_hour [COLON|DOT MM>end_minute]"
_AM = "MERIDIEM>meridiem"
_LAST_SECOND: Slots = {"hour": 23, "minute": 59, "second": 59, "exact": True}


RECURRENCES = [
    Pattern("every|each [single] UNIT>every", g.EVERY),
    Pattern("every|each other|second|alternate UNIT>every", interval=2),
    Pattern("every AMOUNT|NTH>interval [of] UNIT>every"),
    Pattern("every half [an] hour", every="minute", interval=30),
    Pattern("once a|an|per|every UNIT>every"),
    Pattern("once every AMOUNT>interval UNIT>every"),
    Pattern("EVERY>every", g.HABIT),
    Pattern("nightly", g.HABIT, every="day", part="night"),
    Pattern("every|each PART>part", every="day"),
    Pattern("every|each EACH_WEEKDAY>weekdays", every="week"),
    Pattern("every|each business|working|work|week day", every="week", weekdays=WORKDAYS),
    Pattern("every|each other|second|2nd|alternate EACH_WEEKDAY|WEEKDAYS>weekdays", every="week", interval=2),
    Pattern("alternate|alternating WEEKDAYS>weekdays", every="week", interval=2),
    Pattern("every|each NTH>nth ANY_WEEKDAY>weekday of|in the|each|every month", every="month"),
    Pattern("every|each first|1st|last>nth ANY_WEEKDAY>weekday", every="month"),
    Pattern("every|each third|3rd|fourth|4th>interval EACH_WEEKDAY>weekdays", every="week"),
    Pattern("every|each ORDINAL>day [of the month]", g.CLOSED, every="month"),
    Pattern("every|each", g.needs("month holiday"), every="year"),
    Pattern(f"every|each ANY_WEEKDAY>from_weekday {TO} ANY_WEEKDAY>to_weekday", every="week"),
    Pattern(f"ANY_WEEKDAY>from_weekday {TO} ANY_WEEKDAY>to_weekday", g.LISTED),
    Pattern("WEEKDAYS|EACH_WEEKDAY>weekdays", g.LISTED),
    Pattern("WEEKDAYS>weekdays", g.PLURAL_DAYS, every="week"),
    Pattern("EACH_WEEKDAY>weekdays PARTS>part", every="week"),
]

DATES = [
    Pattern("DAYS>days"),
    Pattern("[this|the] [WHICH>which] WEEKDAY>weekday", g.OPEN_WEEKDAY),
    Pattern("[this] WHICH>which ANY_WEEKDAY>weekday"),
    Pattern("ANY_WEEKDAY>weekday", g.VERB_WEEKDAY),
    Pattern("wed", g.WED, weekday=2),
    Pattern("[the] day after tomorrow|next", days=2),
    Pattern("[the] day before yesterday", days=-2),
    Pattern("[the] following WEEKDAY>weekday", which="next"),
    Pattern("WEEKDAY>weekday next|last>which", g.AT_A_STOP),
    Pattern("the first|second|third|fourth|1st|2nd|3rd|4th>nth WEEKDAY>weekday", g.CLOSED),
    Pattern("[the] ANY_WEEKDAY>weekday after next", which="next", length=Duration(days=7)),
    Pattern("[the] ANY_WEEKDAY>weekday before last", which="last", length=Duration(days=-7)),
    Pattern("[the] next|following day", g.CLOSED, days=1),
    Pattern("[the] previous day", g.CLOSED, days=-1),
    Pattern("[the] current day|date", g.CLOSED, days=0),
    Pattern("this [very] day", g.THIS_DAY, days=0),
    Pattern(f"[the] {_DAY_STEP} [of|SEP] MONTH>month"),
    Pattern(f"[the] {_DAY_STEP} of|SEP VERB_MONTH>month"),
    Pattern(f"[the] {_DAY_STEP} VERB_MONTH>month", g.CLOSED),
    Pattern(f"[the] {_DAY_STEP} VERB_MONTH>month of YEAR>year"),
    Pattern("[the] D>day march|mar", month=3),
    Pattern("[the] PLAIN_ORDINAL>day VERB_MONTH>month", g.NOT_A_VERB),
    Pattern(f"[the] {_DAY_STEP} day of ANY_MONTH>month"),
    Pattern("[the] PLAIN_ORDINAL>day ,|- MONTH>month", g.AT_A_STOP),
    Pattern("D>day - ANY_MONTH>month - YEAR>year"),
    Pattern("MONTH>month - D>day", g.CLOSED),
    Pattern("[the] D>day st|nd|rd|th [of] ANY_MONTH>month"),
    Pattern("ANY_MONTH>month D>day st|nd|rd|th"),
    Pattern("[the] D>day", g.ON_A_NUMBER),
    Pattern("D>day . MONTH>month"),
    Pattern(f"WHICH>which {_DAY_STEP} [of] ANY_MONTH>month"),
    Pattern(f"[WHICH>which] MONTH>month [the|SEP] {_DAY_STEP}", g.NOT_A_LENGTH),
    Pattern(f"[WHICH>which] VERB_MONTH>month [the|SEP] {_DAY_STEP}", g.VERB_MONTH_FIRST),
    Pattern("ANY_MONTH>month , [the] PLAIN_ORDINAL>day", g.CLOSED),
    Pattern(f"[the] {_DAY_STEP} {TO} [the] DAY|ORDINAL>end_day [of] ANY_MONTH>month", g.NAMED_RANGE),
    Pattern(f"[the] {_DAY_STEP} and [the] DAY|ORDINAL>end_day [of] ANY_MONTH>month", g.NAMED_BETWEEN),
    Pattern(f"ANY_MONTH>month {_DAY_STEP} {TO} [the] DAY|ORDINAL>end_day", g.RANGE),
    Pattern(f"ANY_MONTH>month {_DAY_STEP} and [the] DAY|ORDINAL>end_day", g.BETWEEN),
    Pattern("[the] PLAIN_ORDINAL>day", g.OF_A_MONTH),
    Pattern("the PLAIN_ORDINAL>day", g.PLAIN_ORDINAL),
    Pattern("the PLAIN_ORDINAL>day", g.LONE_ORDINAL),
    Pattern("[the] ORDINAL>day", g.ORDINAL),
    Pattern("[the] ORDINAL|D>day [day] of", g.OF_A_MONTH),
    Pattern("[the] ORDINAL>day of the month", g.CLOSED),
    Pattern("BIG_D>day", g.DAY_NUMBER),
    Pattern("D>day at", g.DAY_NUMBER._replace(ending="any")),
    Pattern("PLAIN_MONTH>month"),
    Pattern("ANY_MONTH>month", g.LONE_MONTH),
    Pattern("march", g.LONE_MARCH, month=3),
    Pattern("WHICH>which MONTH>month"),
    Pattern("WHICH>which VERB_MONTH>month", g.NAMED_MONTH),
    Pattern("[the] [year] NEAR_YEAR>year", g.LONE_YEAR),
    Pattern("[SEP] YEAR>year", g.YEAR),
    Pattern("' YY>year", g.YEAR),
    Pattern("D>day [SEP] ANY_MONTH>month SEP YY>year"),
    Pattern("ANY_MONTH>month SEP D>day SEP YY>year"),
    Pattern(", LATE_YY>year", g.SHORT_YEAR._replace(ending="stop")),
    Pattern("YY>year", g.SHORT_YEAR),
    Pattern("CENTURY>century [hundred|oh] [and] SPELLED>year", g.YEAR),
    Pattern("two thousand [and] SPELLED>year", g.YEAR, century=20),
    Pattern("two thousand", g.YEAR, year=2000),
]

NUMERIC_DATES = [
    Pattern("YEAR>year SEP M>month SEP D>day"),
    Pattern("YEAR>year SEP BIG_D>day SEP M>month"),
    Pattern("YEAR>year [SEP|,] ANY_MONTH>month [SEP] D|ORDINAL>day", g.NOT_A_LENGTH),
    Pattern("YEAR>year SEP D>day SEP ANY_MONTH>month"),
    Pattern("D>day SEP YEAR>year SEP ANY_MONTH>month"),
    Pattern("ANY_MONTH>month SEP YEAR>year SEP D>day"),
    Pattern("YYYYMMDD>compact", g.COMPACT),
    Pattern("D>left SLASH|DASH D>right SLASH|DASH YEAR>year"),
    Pattern("D>left SLASH|DASH D>right SLASH|DASH YY>year", g.UNVERSIONED),
    Pattern("D>left / D>right / YEAR>year"),
    Pattern("D>left - D>right - NEAR_YEAR>year"),
    Pattern("NEAR_YEAR>year /|- M>month /|- D>day"),
    Pattern("D>left DOT D>right DOT YEAR>year", g.UNVERSIONED, day_first=True),
    Pattern("D>left DOT D>right DOT YY>year", g.VERSION_LIKE, day_first=True),
    Pattern("BIG_D|PADDED>day DOT PADDED|LATE_M>month DOT YY>year", g.UNVERSIONED),
    Pattern("D>day DOT M>month .", g.DOTTED),
    Pattern("BIG_D>day DOT M>month", g.DECIMAL_LIKE),
    Pattern("BIG_D|PADDED>left SLASH M>right", g.SCORE_LIKE),
    Pattern("M>left SLASH BIG_D|PADDED>right", g.SCORE_LIKE),
    Pattern("M>left SLASH NO_DENOMINATOR>right", g.UNLIKE_A_FRACTION),
    Pattern("LATE_M>left SLASH Q>right", g.UNLIKE_A_FRACTION),
    Pattern("M>month DASH|DOT BIG_D>day", g.DECIMAL_LIKE._replace(after_slots=frozenset())),
    Pattern("NEAR_YEAR>year M>month D>day", g.CLOSED),
    Pattern("D>left D>right NEAR_YEAR>year", g.DECIMAL_LIKE),
    Pattern("M>left SLASH M>right", g.FRACTION_LIKE),
    Pattern("M>month SLASH NEAR_YEAR>year", g.FRACTION_LIKE),
    Pattern("NEAR_YEAR>year DASH M>month", g.LONE_YEAR),
]

HOLIDAY_NAMES = [
    Pattern(f"[WHICH>which] {name}", g.HOLIDAY if " " in name else g.BARE_HOLIDAY, holiday=name)
    for name in HOLIDAYS
]

PERIODS = [
    Pattern("SHIFT>shift PERIOD>unit", g.PERIOD),
    Pattern("this coming|upcoming weekend", unit="weekend"),
    Pattern("[the] coming|upcoming weekend", unit="weekend"),
    Pattern("this past weekend", unit="weekend", shift=-1),
    Pattern("the weekend", g.THE_PERIOD, unit="weekend"),
    Pattern("[the] PERIOD>unit after next", shift=2),
    Pattern("[the] PERIOD>unit before last", shift=-2),
    Pattern("q Q>quarter"),
    Pattern("[the] EDGE>edge of [the] PERIOD>unit", g.PERIOD),
    Pattern("week|month|quarter|year>unit [-|'s] end", g.CLOSED, edge="end"),
    Pattern("eow", unit="week", edge="end"),
    Pattern("eom", unit="month", edge="end"),
    Pattern("eoq", unit="quarter", edge="end"),
    Pattern("eoy", unit="year", edge="end"),
    Pattern("midweek", unit="week", edge="middle"),
    Pattern("mid [-] week|month|year>unit", edge="middle"),
    Pattern("later in the week|month|year>unit", edge="late"),
    Pattern(
        "[the] EDGE>edge [of]", g.needs(_PERIOD, "to will we i they")._replace(never_before=g.PREPOSITIONS)
    ),
    Pattern("mid [-]", g.needs(_PERIOD), edge="middle"),
    Pattern("early|late>edge [in]", g.needs(_PERIOD, "be was were am is are running")),
    Pattern("[the] NTH>nth ANY_WEEKDAY>weekday of|in", g.needs("month unit every")),
    Pattern("[the] NTH>nth day|week|weekend>nth_of of|in", g.needs("month unit every")),
    Pattern("[the] NTH>nth business|working day of|in", g.needs("month unit every"), nth_of="workday"),
    Pattern("the month", g.Guard(after_slots=frozenset({"nth"})), unit="month"),
    Pattern("[the] week|weekend>enclosing of|commencing|beginning|starting", g.needs("day holiday")),
]

OFFSETS = [
    Pattern("[right] now", g.NOW, from_now=True),
    Pattern("right now|away", from_now=True),
    Pattern("at this|the [present|current] moment", g.CLOSED, from_now=True),
    Pattern("at the present|current time", from_now=True),
    Pattern("at this time", g.NOW, from_now=True),
    Pattern("now", g.NOW_PLEASE, from_now=True),
    Pattern("just now", g.AT_A_STOP, from_now=True),
    Pattern("at present", g.CLOSED, from_now=True),
    Pattern("at the minute", g.AT_A_STOP, from_now=True),
    Pattern("immediately", g.AT_A_STOP, from_now=True),
    Pattern("the past UNIT>one", g.RECENT, from_now=True, until_now=True, sign=-1),
    Pattern("LENGTH>length before|after>sign", g.AT_A_STOP, relative=True),
    Pattern("asap", from_now=True),
    Pattern("this time tomorrow", **_AT_THIS_TIME, length=Duration(days=1)),
    Pattern("this time yesterday", **_AT_THIS_TIME, length=Duration(days=-1)),
    Pattern("this time next week|month|year>one", **_AT_THIS_TIME),
    Pattern("this time last week|month|year>one", **_AT_THIS_TIME, sign=-1),
    Pattern("AMOUNT>count WEEKDAYS>counted from now|today"),
    Pattern("in AMOUNT>count WEEKDAYS>counted"),
    Pattern("AMOUNT>count WEEKDAYS>counted ago", sign=-1),
    Pattern("as soon as possible", from_now=True),
    Pattern(f"in {_HEDGE} LENGTH>length ['s|'] [time]", g.AHEAD, from_now=True),
    Pattern(f"in {_HEDGE} LENGTH>length from now", from_now=True),
    Pattern("in|within LENGTH>length SIGN>sign", g.needs(f"{ANCHOR} year")),
    Pattern("within [the] [next] LENGTH>length", g.NOT_OF, from_now=True, role="by"),
    Pattern("within the [next] UNIT>one", from_now=True, role="by"),
    Pattern("in|over|during the next|coming LENGTH>length", from_now=True, role="by"),
    Pattern("in|over|during the next|coming UNIT>one", g.NOT_OF, from_now=True, role="by"),
    Pattern("in under LENGTH>length", g.AHEAD, from_now=True, role="by"),
    Pattern("in less than LENGTH>length", g.AHEAD, from_now=True, role="by"),
    Pattern("[the] last|past LENGTH>length", g.RECENT, from_now=True, until_now=True, sign=-1),
    Pattern("LENGTH>length SIGN>sign now", from_now=True),
    Pattern("LENGTH>length later|hence", g.LATER, from_now=True),
    Pattern("after LENGTH>length", g.AFTER_A_WHILE, from_now=True),
    Pattern("LENGTH>length ago [today]", from_now=True, sign=-1),
    Pattern("LENGTH>length back|earlier", g.NOW, from_now=True, sign=-1),
    Pattern("LENGTH>length SIGN>sign", g.needs(f"{ANCHOR} hour edge unit")),
    Pattern("LENGTH>length prior to", g.needs(f"{ANCHOR} hour edge unit"), sign=-1),
    Pattern("[the] day|week>one after|before>sign", g.needs(f"{ANCHOR} edge", "all every each")),
    Pattern("the day|week>one after|before>sign", g.AT_A_STOP, relative=True),
    Pattern("[the] ANY_WEEKDAY>toward after|before>sign", g.needs("day holiday")),
    Pattern("a|one|1 week [on]", g.WEEK_ON, length=Duration(days=7)),
    Pattern("two|2 weeks on", g.WEEK_ON, length=Duration(days=14)),
    Pattern("a fortnight [on]", g.WEEK_ON, length=Duration(days=14)),
    Pattern("week|fortnight>one", g.FRIDAY_WEEK),
]

CLOCKS = [
    Pattern(f"HOUR>hour {_MINUTE} [oclock|ish] {_AM} [ish]"),
    Pattern(f"HOUR12>hour SPELLED_MINUTE|MM>minute {_AM}"),
    Pattern(f"HHMM>hhmm {_AM}"),
    Pattern(f"HOUR12>hour {_MINUTE} SHORT_MERIDIEM>meridiem", g.PRICE_LIKE),
    Pattern("[T] HOUR>hour COLON MM>minute COLON MM>second [DOT DIGITS]", g.COLON_TIME, exact=True),
    Pattern(f"HOUR>hour COLON MM>minute COLON MM>second {_AM}"),
    Pattern("T HOUR>hour [COLON MM>minute]", g.Guard(after_slots=frozenset({"day"})), exact=True),
    Pattern("HOUR>hour COLON MM>minute [H|hrs]", g.COLON_TIME),
    Pattern("HOUR>hour H MM>minute", g.LED_CLOCK, exact=True),
    Pattern("BIG_D>hour H MM>minute", g.NOT_A_DURATION),
    Pattern(
        "HOUR>hour H",
        g.PRICE_LIKE._replace(after_slots=frozenset(), leads=frozenset({"at", "by"})),
        exact=True,
    ),
    Pattern("PADDED_HHMM>hhmm hrs|hours|H", exact=True),
    Pattern("PADDED_HHMM>hhmm", g.LED_CLOCK),
    Pattern("ROUND_HHMM>hhmm", g.MILITARY),
    Pattern("ROUND_HHMM>hhmm hrs|hours|H", g.LED_CLOCK),
    Pattern("HOUR12>hour oclock [ish]"),
    Pattern(f"HOUR12>hour {_MINUTE} [-] ish", g.UNCOUNTED),
    Pattern("HOUR>hour DOT MM>minute", g.DOTTED_CLOCK),
    Pattern("HOUR12>hour [-] SPELLED_MINUTE>minute", g.LED_CLOCK),
    Pattern("HOUR12>hour oh SPELLED>minute", g.LED_CLOCK),
    Pattern(f"[a] FRACTION|ROUND>minute [-] past HOUR12>hour [oclock] [{_AM}]"),
    Pattern(f"[a] quarter after HOUR12>hour [{_AM}]", minute=15),
    Pattern(f"MINUTES>minute [minutes|mins|min] past HOUR12>hour [oclock] [{_AM}]"),
    Pattern(f"[a] quarter to|until HOUR12>hour [{_AM}]", minutes_to=15),
    Pattern(f"MINUTES>minutes_to minutes|mins to HOUR12>hour [{_AM}]", g.CLOSED),
    Pattern(f"ROUND>minutes_to to HOUR12>hour [{_AM}]", g.MINUTES_TO),
    Pattern("5|10|20|25>minutes_to to HOUR12>hour", g.AT_HOUR),
    Pattern(f"MINUTES>minute minutes|mins after HOUR12>hour [{_AM}]", g.CLOSED),
    Pattern(f"MINUTES>minutes_to minutes|mins before|until HOUR12>hour [{_AM}]", g.CLOSED),
    Pattern(f"ROUND>minute after HOUR12>hour [{_AM}]", g.MINUTES_TO),
    Pattern(f"ROUND>minutes_to before|until HOUR12>hour [{_AM}]", g.MINUTES_TO),
    Pattern("[a] FRACTION|ROUND|MINUTES>minute past noon", hour=12, exact=True),
    Pattern("[a] FRACTION|ROUND|MINUTES>minute past midnight", hour=24, exact=True),
    Pattern("[a] ROUND>minutes_to to noon", hour=12, exact=True),
    Pattern("[a] ROUND>minutes_to to midnight", hour=24, exact=True),
    Pattern("HOUR12>hour in the morning|afternoon|evening>part", g.UNCOUNTED_HOUR),
    Pattern(f"HOUR>hour : MM>minute [{_AM}]", g.LED_CLOCK),
    Pattern("mid [-] night", hour=24, exact=True),
    Pattern("T HHMMSS>hhmmss", g.Guard(after_slots=frozenset({"day"})), exact=True),
    Pattern("half HOUR12>hour", g.CLOSED, minute=30),
    Pattern("[12|twelve] noon|noonish [ish]", hour=12, exact=True),
    Pattern("mid [-] day", hour=12, exact=True),
    Pattern("[12|twelve] midnight", g.MIDNIGHT, hour=24, exact=True),
    Pattern("[the] end of [the] day", g.END_OF_DAY, **_LAST_SECOND),
    Pattern("eod", **_LAST_SECOND),
    Pattern("[the] end of", g.needs(ANCHOR), **_LAST_SECOND),
    Pattern("cob|eob|eop", g.COB, hour=17, exact=True),
    Pattern("[the] close|end of [the] business|play|workday [day]", hour=17, exact=True),
    Pattern(f"HOUR>hour {_MINUTE} [{_AM}] {TO} {_END} MERIDIEM>end_meridiem", g.NAMED_RANGE),
    Pattern(f"HOUR>hour {_MINUTE} {_AM} {TO} {_END}", g.RANGE),
    Pattern(f"HOUR>hour COLON MM>minute {TO} {_END}", g.RANGE),
    Pattern(f"HOUR>hour {_MINUTE} [{_AM}] and {_END} [MERIDIEM>end_meridiem]", g.BETWEEN),
    Pattern(f"HOUR>hour {TO} noon", g.NAMED_RANGE, end_hour=12, end_meridiem="pm"),
    Pattern("D>left DASH D>right", g.BESIDE_WEEKDAY, falls_on_weekday=True),
    Pattern(f"HOUR>hour {TO} {_END}", g.BARE_RANGE),
    Pattern("HOUR12>hour", g.BARE_HOUR),
    Pattern("HOUR>hour", g.AGE_LIKE),
    Pattern("M>hour", g.AT_HOUR),
    Pattern("HOUR12>hour", g.HOUR_BEFORE_DAY),
    Pattern("ZONE>zone [standard|daylight] [time]", g.ZONE),
    Pattern("( ZONE>zone )", g.ZONE),
    Pattern("utc|gmt +|->zone_sign HOUR>zone_hours [COLON MM>zone_minutes]", g.ZONE, zone="utc"),
    Pattern("+|->zone_sign HOUR>zone_hours COLON MM>zone_minutes", g.ISO_ZONE, zone="utc"),
    Pattern("+|->zone_sign HHMM>zone_hhmm", g.ISO_ZONE, zone="utc"),
]

PARTS = [
    Pattern("tonight", days=0, part="night"),
    Pattern("last night|evening>part", days=-1),
    Pattern("this PART>part", days=0),
    Pattern("[the] next|following PART>part", days=1),
    Pattern("[early|late] in the [early|late] morning|afternoon|evening>part"),
    Pattern("[early|late|mid] PART>part", g.PART),
    Pattern("[in] the PART>part", g.PART),
    Pattern("[the] PART>part of", g.needs(ANCHOR)),
    Pattern("MEAL>part [time]", g.MEAL),
    Pattern("am", g.HALF_DAY, part="morning"),
    Pattern("pm", g.HALF_DAY, part="afternoon"),
    Pattern("first thing [in the morning]", g.FIRST_THING, part="first thing"),
    Pattern("first thing DAYS>days morning", part="first thing"),
    Pattern("first thing [on] ANY_WEEKDAY>weekday morning", part="first thing"),
]

# These fill no slot, and only keep their words from being read as a time.
_IDIOMS = [
    Pattern("24 SLASH 7"),
    Pattern("good morning|afternoon|evening|night"),
    Pattern("every now and then|again"),
    Pattern("one day|morning|evening|night"),
    Pattern("in this day and age"),
    Pattern("at one with"),
    Pattern("one by one"),
    Pattern("chinese|lunar|islamic|jewish|persian new year"),
]
_VERSIONS = [Pattern("DIGITS DOT DIGITS DOT DIGITS")]

PATTERNS = _IDIOMS + RECURRENCES + DATES + NUMERIC_DATES + PERIODS + OFFSETS + CLOCKS + PARTS
PATTERNS += HOLIDAY_NAMES + _VERSIONS
