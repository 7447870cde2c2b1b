"""Clock times, their ranges and zones, and parts of the day."""

from nucleate.language.times import doubts as d
from nucleate.language.times.meaning import Slots
from nucleate.language.times.shapes.notation import ANCHOR, TO, shape

_MINUTE = "[COLON|DOT MM>minute]"
_END = "HOUR>end_hour [COLON|DOT MM>end_minute]"
_AM = "MERIDIEM>meridiem"
_LAST_SECOND: Slots = {"hour": 23, "minute": 59, "second": 59, "exact": True}

CLOCKS = [
    shape(f"HOUR>hour {_MINUTE} [oclock|ish] {_AM} [ish]"),
    shape(f"HOUR12>hour SPELLED_MINUTE|MM>minute {_AM}"),
    shape(f"HHMM>hhmm {_AM}"),
    shape(f"HOUR12>hour {_MINUTE} SHORT_MERIDIEM>meridiem", d.PRICE_LIKE),
    shape("[T] HOUR>hour COLON MM>minute COLON MM>second [DOT DIGITS]", d.COLON_TIME, exact=True),
    shape(f"HOUR>hour COLON MM>minute COLON MM>second {_AM}"),
    shape("T HOUR>hour [COLON MM>minute]", d.Doubt(after=frozenset({"day"})), exact=True),
    shape("HOUR>hour COLON MM>minute [H|hrs]", d.COLON_TIME),
    shape("HOUR>hour H MM>minute", d.LED_CLOCK, exact=True),
    shape("BIG_D>hour H MM>minute", d.NOT_A_DURATION),
    shape("HOUR>hour H", d.PRICE_LIKE._replace(after=frozenset(), leads=frozenset({"at", "by"})), exact=True),
    shape("PADDED_HHMM>hhmm hrs|hours|H", exact=True),
    shape("PADDED_HHMM>hhmm", d.LED_CLOCK),
    shape("ROUND_HHMM>hhmm", d.MILITARY),
    shape("ROUND_HHMM>hhmm hrs|hours|H", d.LED_CLOCK),
    shape("HOUR12>hour oclock [ish]"),
    shape(f"HOUR12>hour {_MINUTE} [-] ish", d.UNCOUNTED),
    shape("HOUR>hour DOT MM>minute", d.DOTTED_CLOCK),
    shape("HOUR12>hour [-] SPELLED_MINUTE>minute", d.LED_CLOCK),
    shape("HOUR12>hour oh SPELLED>minute", d.LED_CLOCK),
    shape(f"[a] FRACTION|ROUND>minute [-] past HOUR12>hour [{_AM}]"),
    shape(f"[a] quarter after HOUR12>hour [{_AM}]", minute=15),
    shape(f"MINUTES>minute [minutes|mins|min] past HOUR12>hour [{_AM}]"),
    shape(f"[a] quarter to|until HOUR12>hour [{_AM}]", minutes_to=15),
    shape(f"MINUTES>minutes_to minutes|mins to HOUR12>hour [{_AM}]", d.CLOSED),
    shape(f"ROUND>minutes_to to HOUR12>hour [{_AM}]", d.MINUTES_TO),
    shape("5|10|20|25>minutes_to to HOUR12>hour", d.AT_HOUR),
    shape("half HOUR12>hour", d.CLOSED, minute=30),
    shape("[12|twelve] noon|noonish [ish]", hour=12, exact=True),
    shape("mid [-] day", hour=12, exact=True),
    shape("[12|twelve] midnight", d.MIDNIGHT, hour=24, exact=True),
    shape("[the] end of [the] day", d.END_OF_DAY, **_LAST_SECOND),
    shape("eod", **_LAST_SECOND),
    shape("[the] end of", d.needs(ANCHOR), **_LAST_SECOND),
    shape("cob|eob|eop", d.NOT_CORN, hour=17, exact=True),
    shape("[the] close|end of [the] business|play|workday [day]", hour=17, exact=True),
    shape(f"HOUR>hour {_MINUTE} [{_AM}] {TO} {_END} MERIDIEM>end_meridiem", d.NAMED_RANGE),
    shape(f"HOUR>hour {_MINUTE} {_AM} {TO} {_END}", d.RANGE),
    shape(f"HOUR>hour COLON MM>minute {TO} {_END}", d.RANGE),
    shape(f"HOUR>hour {_MINUTE} [{_AM}] and {_END} [MERIDIEM>end_meridiem]", d.BETWEEN),
    shape(f"HOUR>hour {TO} noon", d.NAMED_RANGE, end_hour=12, end_meridiem="pm"),
    shape("D>left DASH D>right", d.BESIDE_WEEKDAY, falls_on_weekday=True),
    shape(f"HOUR>hour {TO} {_END}", d.BARE_RANGE),
    shape("HOUR12>hour", d.BARE_HOUR),
    shape("HOUR>hour", d.AGE_LIKE),
    shape("M>hour", d.AT_HOUR),
    shape("HOUR12>hour", d.HOUR_BEFORE_PART),
    shape("ZONE>zone [time]", d.ZONE),
    shape("( ZONE>zone )", d.ZONE),
    shape("utc|gmt +|->zone_sign HOUR>zone_hours [COLON MM>zone_minutes]", d.ZONE, zone="utc"),
    shape("+|->zone_sign HOUR>zone_hours COLON MM>zone_minutes", d.ISO_ZONE, zone="utc"),
    shape("+|->zone_sign HHMM>zone_hhmm", d.ISO_ZONE, zone="utc"),
]

PARTS = [
    shape("tonight", days=0, part="night"),
    shape("last night|evening>part", days=-1),
    shape("this PART>part", days=0),
    shape("[the] next|following PART>part", days=1),
    shape("[early|late] in the [early|late] morning|afternoon|evening>part"),
    shape("[early|late|mid] PART>part", d.PART),
    shape("the PART>part", d.PART),
    shape("[the] PART>part of", d.needs(ANCHOR)),
    shape("MEAL>part [time]", d.MEAL),
    shape("am", d.HALF_DAY, part="morning"),
    shape("pm", d.HALF_DAY, part="afternoon"),
    shape("first thing [in the morning]", d.FIRST_THING, part="first thing"),
    shape("first thing DAYS>days morning", part="first thing"),
    shape("first thing [on] ANY_WEEKDAY>weekday morning", part="first thing"),
]
