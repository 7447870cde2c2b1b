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


class TimePattern:
    def __init__(self, steps: str, guard: g.TimeGuard = g.UNGUARDED, **slots: Any) -> None:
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
    TimePattern("every|each [single] UNIT>every", g.EVERY),
    TimePattern("every|each other|second|alternate UNIT>every", interval=2),
    TimePattern("every AMOUNT|NTH>interval [of] UNIT>every"),
    TimePattern("every half [an] hour", every="minute", interval=30),
    TimePattern("once a|an|per|every UNIT>every"),
    TimePattern("once every AMOUNT>interval UNIT>every"),
    TimePattern("EVERY>every", g.HABIT),
    TimePattern("nightly", g.HABIT, every="day", part="night"),
    TimePattern("every|each PART>part", every="day"),
    TimePattern("every|each EACH_WEEKDAY>weekdays", every="week"),
    TimePattern("every|each business|working|work|week day", every="week", weekdays=WORKDAYS),
    TimePattern(
        "every|each other|second|2nd|alternate EACH_WEEKDAY|WEEKDAYS>weekdays", every="week", interval=2
    ),
    TimePattern("alternate|alternating WEEKDAYS>weekdays", every="week", interval=2),
    TimePattern("every|each NTH>nth ANY_WEEKDAY>weekday of|in the|each|every month", every="month"),
    TimePattern("every|each first|1st|last>nth ANY_WEEKDAY>weekday", every="month"),
    TimePattern("every|each third|3rd|fourth|4th>interval EACH_WEEKDAY>weekdays", every="week"),
    TimePattern("every|each ORDINAL>day [of the month]", g.CLOSED, every="month"),
    TimePattern("every|each", g.needs("month holiday"), every="year"),
    TimePattern(f"every|each ANY_WEEKDAY>from_weekday {TO} ANY_WEEKDAY>to_weekday", every="week"),
    TimePattern(f"ANY_WEEKDAY>from_weekday {TO} ANY_WEEKDAY>to_weekday", g.LISTED),
    TimePattern("WEEKDAYS|EACH_WEEKDAY>weekdays", g.LISTED),
    TimePattern("WEEKDAYS>weekdays", g.PLURAL_DAYS, every="week"),
    TimePattern("EACH_WEEKDAY>weekdays PARTS>part", every="week"),
]

DATES = [
    TimePattern("DAYS>days"),
    TimePattern("[this|the] [WHICH>which] WEEKDAY>weekday", g.OPEN_WEEKDAY),
    TimePattern("[this] WHICH>which ANY_WEEKDAY>weekday"),
    TimePattern("ANY_WEEKDAY>weekday", g.VERB_WEEKDAY),
    TimePattern("wed", g.WED, weekday=2),
    TimePattern("[the] day after tomorrow|next", days=2),
    TimePattern("[the] day before yesterday", days=-2),
    TimePattern("[the] following WEEKDAY>weekday", which="next"),
    TimePattern("WEEKDAY>weekday next|last>which", g.AT_A_STOP),
    TimePattern("the first|second|third|fourth|1st|2nd|3rd|4th>nth WEEKDAY>weekday", g.CLOSED),
    TimePattern("[the] ANY_WEEKDAY>weekday after next", which="next", length=Duration(days=7)),
    TimePattern("[the] ANY_WEEKDAY>weekday before last", which="last", length=Duration(days=-7)),
    TimePattern("[the] next|following day", g.CLOSED, days=1),
    TimePattern("[the] previous day", g.CLOSED, days=-1),
    TimePattern("[the] current day|date", g.CLOSED, days=0),
    TimePattern("this [very] day", g.THIS_DAY, days=0),
    TimePattern(f"[the] {_DAY_STEP} [of|SEP] MONTH>month"),
    TimePattern(f"[the] {_DAY_STEP} of|SEP VERB_MONTH>month"),
    TimePattern(f"[the] {_DAY_STEP} VERB_MONTH>month", g.CLOSED),
    TimePattern(f"[the] {_DAY_STEP} VERB_MONTH>month of YEAR>year"),
    TimePattern("[the] D>day march|mar", month=3),
    TimePattern("[the] PLAIN_ORDINAL>day VERB_MONTH>month", g.NOT_A_VERB),
    TimePattern(f"[the] {_DAY_STEP} day of ANY_MONTH>month"),
    TimePattern("[the] PLAIN_ORDINAL>day ,|- MONTH>month", g.AT_A_STOP),
    TimePattern("D>day - ANY_MONTH>month - YEAR>year"),
    TimePattern("MONTH>month - D>day", g.CLOSED),
    TimePattern("[the] D>day st|nd|rd|th [of] ANY_MONTH>month"),
    TimePattern("ANY_MONTH>month D>day st|nd|rd|th"),
    TimePattern("[the] D>day", g.ON_A_NUMBER),
    TimePattern("D>day . MONTH>month"),
    TimePattern(f"WHICH>which {_DAY_STEP} [of] ANY_MONTH>month"),
    TimePattern(f"[WHICH>which] MONTH>month [the|SEP] {_DAY_STEP}", g.NOT_A_LENGTH),
    TimePattern(f"[WHICH>which] VERB_MONTH>month [the|SEP] {_DAY_STEP}", g.VERB_MONTH_FIRST),
    TimePattern("ANY_MONTH>month , [the] PLAIN_ORDINAL>day", g.CLOSED),
    TimePattern(f"[the] {_DAY_STEP} {TO} [the] DAY|ORDINAL>end_day [of] ANY_MONTH>month", g.NAMED_RANGE),
    TimePattern(f"[the] {_DAY_STEP} and [the] DAY|ORDINAL>end_day [of] ANY_MONTH>month", g.NAMED_BETWEEN),
    TimePattern(f"ANY_MONTH>month {_DAY_STEP} {TO} [the] DAY|ORDINAL>end_day", g.RANGE),
    TimePattern(f"ANY_MONTH>month {_DAY_STEP} and [the] DAY|ORDINAL>end_day", g.BETWEEN),
    TimePattern("[the] PLAIN_ORDINAL>day", g.OF_A_MONTH),
    TimePattern("the PLAIN_ORDINAL>day", g.PLAIN_ORDINAL),
    TimePattern("the PLAIN_ORDINAL>day", g.LONE_ORDINAL),
    TimePattern("[the] ORDINAL>day", g.ORDINAL),
    TimePattern("[the] ORDINAL|D>day [day] of", g.OF_A_MONTH),
    TimePattern("[the] ORDINAL>day of the month", g.CLOSED),
    TimePattern("BIG_D>day", g.DAY_NUMBER),
    TimePattern("D>day at", g.DAY_NUMBER._replace(ending="any")),
    TimePattern("PLAIN_MONTH>month"),
    TimePattern("ANY_MONTH>month", g.LONE_MONTH),
    TimePattern("march", g.LONE_MARCH, month=3),
    TimePattern("WHICH>which MONTH>month"),
    TimePattern("WHICH>which VERB_MONTH>month", g.NAMED_MONTH),
    TimePattern("[the] [year] NEAR_YEAR>year", g.LONE_YEAR),
    TimePattern("[SEP] YEAR>year", g.YEAR),
    TimePattern("' YY>year", g.YEAR),
    TimePattern("D>day [SEP] ANY_MONTH>month SEP YY>year"),
    TimePattern("ANY_MONTH>month SEP D>day SEP YY>year"),
    TimePattern(", LATE_YY>year", g.SHORT_YEAR._replace(ending="stop")),
    TimePattern("YY>year", g.SHORT_YEAR),
    TimePattern("CENTURY>century [hundred|oh] [and] SPELLED>year", g.YEAR),
    TimePattern("two thousand [and] SPELLED>year", g.YEAR, century=20),
    TimePattern("two thousand", g.YEAR, year=2000),
]

NUMERIC_DATES = [
    TimePattern("YEAR>year SEP M>month SEP D>day"),
    TimePattern("YEAR>year SEP BIG_D>day SEP M>month"),
    TimePattern("YEAR>year [SEP|,] ANY_MONTH>month [SEP] D|ORDINAL>day", g.NOT_A_LENGTH),
    TimePattern("YEAR>year SEP D>day SEP ANY_MONTH>month"),
    TimePattern("D>day SEP YEAR>year SEP ANY_MONTH>month"),
    TimePattern("ANY_MONTH>month SEP YEAR>year SEP D>day"),
    TimePattern("YYYYMMDD>compact", g.COMPACT),
    TimePattern("D>left SLASH|DASH D>right SLASH|DASH YEAR>year"),
    TimePattern("D>left SLASH|DASH D>right SLASH|DASH YY>year", g.UNVERSIONED),
    TimePattern("D>left / D>right / YEAR>year"),
    TimePattern("D>left - D>right - NEAR_YEAR>year"),
    TimePattern("NEAR_YEAR>year /|- M>month /|- D>day"),
    TimePattern("D>left DOT D>right DOT YEAR>year", g.UNVERSIONED, day_first=True),
    TimePattern("D>left DOT D>right DOT YY>year", g.VERSION_LIKE, day_first=True),
    TimePattern("BIG_D|PADDED>day DOT PADDED|LATE_M>month DOT YY>year", g.UNVERSIONED),
    TimePattern("D>day DOT M>month .", g.DOTTED),
    TimePattern("BIG_D>day DOT M>month", g.DECIMAL_LIKE),
    TimePattern("BIG_D|PADDED>left SLASH M>right", g.SCORE_LIKE),
    TimePattern("M>left SLASH BIG_D|PADDED>right", g.SCORE_LIKE),
    TimePattern("M>left SLASH NO_DENOMINATOR>right", g.UNLIKE_A_FRACTION),
    TimePattern("LATE_M>left SLASH Q>right", g.UNLIKE_A_FRACTION),
    TimePattern("M>month DASH|DOT BIG_D>day", g.DECIMAL_LIKE._replace(after_slots=frozenset())),
    TimePattern("NEAR_YEAR>year M>month D>day", g.CLOSED),
    TimePattern("D>left D>right NEAR_YEAR>year", g.DECIMAL_LIKE),
    TimePattern("M>left SLASH M>right", g.FRACTION_LIKE),
    TimePattern("M>month SLASH NEAR_YEAR>year", g.FRACTION_LIKE),
    TimePattern("NEAR_YEAR>year DASH M>month", g.LONE_YEAR),
]

HOLIDAY_NAMES = [
    TimePattern(f"[WHICH>which] {name}", g.HOLIDAY if " " in name else g.BARE_HOLIDAY, holiday=name)
    for name in HOLIDAYS
]

PERIODS = [
    TimePattern("SHIFT>shift PERIOD>unit", g.PERIOD),
    TimePattern("this coming|upcoming weekend", unit="weekend"),
    TimePattern("[the] coming|upcoming weekend", unit="weekend"),
    TimePattern("this past weekend", unit="weekend", shift=-1),
    TimePattern("the weekend", g.THE_PERIOD, unit="weekend"),
    TimePattern("[the] PERIOD>unit after next", shift=2),
    TimePattern("[the] PERIOD>unit before last", shift=-2),
    TimePattern("q Q>quarter"),
    TimePattern("[the] EDGE>edge of [the] PERIOD>unit", g.PERIOD),
    TimePattern("week|month|quarter|year>unit [-|'s] end", g.CLOSED, edge="end"),
    TimePattern("eow", unit="week", edge="end"),
    TimePattern("eom", unit="month", edge="end"),
    TimePattern("eoq", unit="quarter", edge="end"),
    TimePattern("eoy", unit="year", edge="end"),
    TimePattern("midweek", unit="week", edge="middle"),
    TimePattern("mid [-] week|month|year>unit", edge="middle"),
    TimePattern("later in the week|month|year>unit", edge="late"),
    TimePattern(
        "[the] EDGE>edge [of]", g.needs(_PERIOD, "to will we i they")._replace(never_before=g.PREPOSITIONS)
    ),
    TimePattern("mid [-]", g.needs(_PERIOD), edge="middle"),
    TimePattern("early|late>edge [in]", g.needs(_PERIOD, "be was were am is are running")),
    TimePattern("[the] NTH>nth ANY_WEEKDAY>weekday of|in", g.needs("month unit every")),
    TimePattern("[the] NTH>nth day|week|weekend>nth_of of|in", g.needs("month unit every")),
    TimePattern("[the] NTH>nth business|working day of|in", g.needs("month unit every"), nth_of="workday"),
    TimePattern("the month", g.TimeGuard(after_slots=frozenset({"nth"})), unit="month"),
    TimePattern("[the] week|weekend>enclosing of|commencing|beginning|starting", g.needs("day holiday")),
]

OFFSETS = [
    TimePattern("[right] now", g.NOW, from_now=True),
    TimePattern("right now|away", from_now=True),
    TimePattern("at this|the [present|current] moment", g.CLOSED, from_now=True),
    TimePattern("at the present|current time", from_now=True),
    TimePattern("at this time", g.NOW, from_now=True),
    TimePattern("now", g.NOW_PLEASE, from_now=True),
    TimePattern("just now", g.AT_A_STOP, from_now=True),
    TimePattern("at present", g.CLOSED, from_now=True),
    TimePattern("at the minute", g.AT_A_STOP, from_now=True),
    TimePattern("immediately", g.AT_A_STOP, from_now=True),
    TimePattern("the past UNIT>one", g.RECENT, from_now=True, until_now=True, sign=-1),
    TimePattern("LENGTH>length before|after>sign", g.AT_A_STOP, relative=True),
    TimePattern("asap", from_now=True),
    TimePattern("this time tomorrow", **_AT_THIS_TIME, length=Duration(days=1)),
    TimePattern("this time yesterday", **_AT_THIS_TIME, length=Duration(days=-1)),
    TimePattern("this time next week|month|year>one", **_AT_THIS_TIME),
    TimePattern("this time last week|month|year>one", **_AT_THIS_TIME, sign=-1),
    TimePattern("AMOUNT>count WEEKDAYS>counted from now|today"),
    TimePattern("in AMOUNT>count WEEKDAYS>counted"),
    TimePattern("AMOUNT>count WEEKDAYS>counted ago", sign=-1),
    TimePattern("as soon as possible", from_now=True),
    TimePattern(f"in {_HEDGE} LENGTH>length ['s|'] [time]", g.AHEAD, from_now=True),
    TimePattern(f"in {_HEDGE} LENGTH>length from now", from_now=True),
    TimePattern("in|within LENGTH>length SIGN>sign", g.needs(f"{ANCHOR} year")),
    TimePattern("within [the] [next] LENGTH>length", g.NOT_OF, from_now=True, role="by"),
    TimePattern("within the [next] UNIT>one", from_now=True, role="by"),
    TimePattern("in|over|during the next|coming LENGTH>length", from_now=True, role="by"),
    TimePattern("in|over|during the next|coming UNIT>one", g.NOT_OF, from_now=True, role="by"),
    TimePattern("in under LENGTH>length", g.AHEAD, from_now=True, role="by"),
    TimePattern("in less than LENGTH>length", g.AHEAD, from_now=True, role="by"),
    TimePattern("[the] last|past LENGTH>length", g.RECENT, from_now=True, until_now=True, sign=-1),
    TimePattern("LENGTH>length SIGN>sign now", from_now=True),
    TimePattern("LENGTH>length later|hence", g.LATER, from_now=True),
    TimePattern("after LENGTH>length", g.AFTER_A_WHILE, from_now=True),
    TimePattern("LENGTH>length ago [today]", from_now=True, sign=-1),
    TimePattern("LENGTH>length back|earlier", g.NOW, from_now=True, sign=-1),
    TimePattern("LENGTH>length SIGN>sign", g.needs(f"{ANCHOR} hour edge unit")),
    TimePattern("LENGTH>length prior to", g.needs(f"{ANCHOR} hour edge unit"), sign=-1),
    TimePattern("[the] day|week>one after|before>sign", g.needs(f"{ANCHOR} edge", "all every each")),
    TimePattern("the day|week>one after|before>sign", g.AT_A_STOP, relative=True),
    TimePattern("[the] ANY_WEEKDAY>toward after|before>sign", g.needs("day holiday")),
    TimePattern("a|one|1 week [on]", g.WEEK_ON, length=Duration(days=7)),
    TimePattern("two|2 weeks on", g.WEEK_ON, length=Duration(days=14)),
    TimePattern("a fortnight [on]", g.WEEK_ON, length=Duration(days=14)),
    TimePattern("week|fortnight>one", g.FRIDAY_WEEK),
]

CLOCKS = [
    TimePattern(f"HOUR>hour {_MINUTE} [oclock|ish] {_AM} [ish]"),
    TimePattern(f"HOUR12>hour SPELLED_MINUTE|MM>minute {_AM}"),
    TimePattern(f"HHMM>hhmm {_AM}"),
    TimePattern(f"HOUR12>hour {_MINUTE} SHORT_MERIDIEM>meridiem", g.PRICE_LIKE),
    TimePattern("[T] HOUR>hour COLON MM>minute COLON MM>second [DOT DIGITS]", g.COLON_TIME, exact=True),
    TimePattern(f"HOUR>hour COLON MM>minute COLON MM>second {_AM}"),
    TimePattern("T HOUR>hour [COLON MM>minute]", g.TimeGuard(after_slots=frozenset({"day"})), exact=True),
    TimePattern("HOUR>hour COLON MM>minute [H|hrs]", g.COLON_TIME),
    TimePattern("HOUR>hour H MM>minute", g.LED_CLOCK, exact=True),
    TimePattern("BIG_D>hour H MM>minute", g.NOT_A_DURATION),
    TimePattern(
        "HOUR>hour H",
        g.PRICE_LIKE._replace(after_slots=frozenset(), leads=frozenset({"at", "by"})),
        exact=True,
    ),
    TimePattern("PADDED_HHMM>hhmm hrs|hours|H", exact=True),
    TimePattern("PADDED_HHMM>hhmm", g.LED_CLOCK),
    TimePattern("ROUND_HHMM>hhmm", g.MILITARY),
    TimePattern("ROUND_HHMM>hhmm hrs|hours|H", g.LED_CLOCK),
    TimePattern("HOUR12>hour oclock [ish]"),
    TimePattern(f"HOUR12>hour {_MINUTE} [-] ish", g.UNCOUNTED),
    TimePattern("HOUR>hour DOT MM>minute", g.DOTTED_CLOCK),
    TimePattern("HOUR12>hour [-] SPELLED_MINUTE>minute", g.LED_CLOCK),
    TimePattern("HOUR12>hour oh SPELLED>minute", g.LED_CLOCK),
    TimePattern(f"[a] FRACTION|ROUND>minute [-] past HOUR12>hour [oclock] [{_AM}]"),
    TimePattern(f"[a] quarter after HOUR12>hour [{_AM}]", minute=15),
    TimePattern(f"MINUTES>minute [minutes|mins|min] past HOUR12>hour [oclock] [{_AM}]"),
    TimePattern(f"[a] quarter to|until HOUR12>hour [{_AM}]", minutes_to=15),
    TimePattern(f"MINUTES>minutes_to minutes|mins to HOUR12>hour [{_AM}]", g.CLOSED),
    TimePattern(f"ROUND>minutes_to to HOUR12>hour [{_AM}]", g.MINUTES_TO),
    TimePattern("5|10|20|25>minutes_to to HOUR12>hour", g.AT_HOUR),
    TimePattern(f"MINUTES>minute minutes|mins after HOUR12>hour [{_AM}]", g.CLOSED),
    TimePattern(f"MINUTES>minutes_to minutes|mins before|until HOUR12>hour [{_AM}]", g.CLOSED),
    TimePattern(f"ROUND>minute after HOUR12>hour [{_AM}]", g.MINUTES_TO),
    TimePattern(f"ROUND>minutes_to before|until HOUR12>hour [{_AM}]", g.MINUTES_TO),
    TimePattern("[a] FRACTION|ROUND|MINUTES>minute past noon", hour=12, exact=True),
    TimePattern("[a] FRACTION|ROUND|MINUTES>minute past midnight", hour=24, exact=True),
    TimePattern("[a] ROUND>minutes_to to noon", hour=12, exact=True),
    TimePattern("[a] ROUND>minutes_to to midnight", hour=24, exact=True),
    TimePattern("HOUR12>hour in the morning|afternoon|evening>part", g.UNCOUNTED_HOUR),
    TimePattern(f"HOUR>hour : MM>minute [{_AM}]", g.LED_CLOCK),
    TimePattern("mid [-] night", hour=24, exact=True),
    TimePattern("T HHMMSS>hhmmss", g.TimeGuard(after_slots=frozenset({"day"})), exact=True),
    TimePattern("half HOUR12>hour", g.CLOSED, minute=30),
    TimePattern("[12|twelve] noon|noonish [ish]", hour=12, exact=True),
    TimePattern("mid [-] day", hour=12, exact=True),
    TimePattern("[12|twelve] midnight", g.MIDNIGHT, hour=24, exact=True),
    TimePattern("[the] end of [the] day", g.END_OF_DAY, **_LAST_SECOND),
    TimePattern("eod", **_LAST_SECOND),
    TimePattern("[the] end of", g.needs(ANCHOR), **_LAST_SECOND),
    TimePattern("cob|eob|eop", g.COB, hour=17, exact=True),
    TimePattern("[the] close|end of [the] business|play|workday [day]", hour=17, exact=True),
    TimePattern(f"HOUR>hour {_MINUTE} [{_AM}] {TO} {_END} MERIDIEM>end_meridiem", g.NAMED_RANGE),
    TimePattern(f"HOUR>hour {_MINUTE} {_AM} {TO} {_END}", g.RANGE),
    TimePattern(f"HOUR>hour COLON MM>minute {TO} {_END}", g.RANGE),
    TimePattern(f"HOUR>hour {_MINUTE} [{_AM}] and {_END} [MERIDIEM>end_meridiem]", g.BETWEEN),
    TimePattern(f"HOUR>hour {TO} noon", g.NAMED_RANGE, end_hour=12, end_meridiem="pm"),
    TimePattern("D>left DASH D>right", g.BESIDE_WEEKDAY, falls_on_weekday=True),
    TimePattern(f"HOUR>hour {TO} {_END}", g.BARE_RANGE),
    TimePattern("HOUR12>hour", g.BARE_HOUR),
    TimePattern("HOUR>hour", g.AGE_LIKE),
    TimePattern("M>hour", g.AT_HOUR),
    TimePattern("HOUR12>hour", g.HOUR_BEFORE_DAY),
    TimePattern("ZONE>zone [standard|daylight] [time]", g.ZONE),
    TimePattern("( ZONE>zone )", g.ZONE),
    TimePattern("utc|gmt +|->zone_sign HOUR>zone_hours [COLON MM>zone_minutes]", g.ZONE, zone="utc"),
    TimePattern("+|->zone_sign HOUR>zone_hours COLON MM>zone_minutes", g.ISO_ZONE, zone="utc"),
    TimePattern("+|->zone_sign HHMM>zone_hhmm", g.ISO_ZONE, zone="utc"),
]

PARTS = [
    TimePattern("tonight", days=0, part="night"),
    TimePattern("last night|evening>part", days=-1),
    TimePattern("this PART>part", days=0),
    TimePattern("[the] next|following PART>part", days=1),
    TimePattern("[early|late] in the [early|late] morning|afternoon|evening>part"),
    TimePattern("[early|late|mid] PART>part", g.PART),
    TimePattern("[in] the PART>part", g.PART),
    TimePattern("[the] PART>part of", g.needs(ANCHOR)),
    TimePattern("MEAL>part [time]", g.MEAL),
    TimePattern("am", g.HALF_DAY, part="morning"),
    TimePattern("pm", g.HALF_DAY, part="afternoon"),
    TimePattern("first thing [in the morning]", g.FIRST_THING, part="first thing"),
    TimePattern("first thing DAYS>days morning", part="first thing"),
    TimePattern("first thing [on] ANY_WEEKDAY>weekday morning", part="first thing"),
]

# These fill no slot, and only keep their words from being read as a time.
_IDIOMS = [
    TimePattern("24 SLASH 7"),
    TimePattern("good morning|afternoon|evening|night"),
    TimePattern("every now and then|again"),
    TimePattern("one day|morning|evening|night"),
    TimePattern("in this day and age"),
    TimePattern("at one with"),
    TimePattern("one by one"),
    TimePattern("chinese|lunar|islamic|jewish|persian new year"),
]
_VERSIONS = [TimePattern("DIGITS DOT DIGITS DOT DIGITS")]

PATTERNS = _IDIOMS + RECURRENCES + DATES + NUMERIC_DATES + PERIODS + OFFSETS + CLOCKS + PARTS
PATTERNS += HOLIDAY_NAMES + _VERSIONS
