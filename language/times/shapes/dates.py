"""Days, by name and by number."""

from nucleate.language.times import doubts as d
from nucleate.language.times.holidays import HOLIDAYS
from nucleate.language.times.meaning import Length
from nucleate.language.times.shapes.notation import TO, shape

_DAY = "DAY|ORDINAL>day"

DATES = [
    shape("DAYS>days"),
    shape("[this|the] [WHICH>which] WEEKDAY>weekday", d.OPEN_WEEKDAY),
    shape("[this] WHICH>which ANY_WEEKDAY>weekday"),
    shape("ANY_WEEKDAY>weekday", d.VERB_WEEKDAY),
    shape("wed", d.WED, weekday=2),
    shape("[the] ANY_WEEKDAY>weekday after next", which="next", length=Length(days=7)),
    shape("[the] ANY_WEEKDAY>weekday before last", which="last", length=Length(days=-7)),
    shape("[the] next|following day", d.CLOSED, days=1),
    shape("[the] previous day", d.CLOSED, days=-1),
    shape("[the] current day|date", d.CLOSED, days=0),
    shape("this [very] day", d.THIS_DAY, days=0),
    shape(f"[the] {_DAY} [of|SEP] MONTH>month"),
    shape(f"[the] {_DAY} of|SEP VERB_MONTH>month"),
    shape(f"[the] {_DAY} VERB_MONTH>month", d.CLOSED),
    shape(f"[the] {_DAY} VERB_MONTH>month of YEAR>year"),
    shape("[the] D>day march|mar", month=3),
    shape("[the] PLAIN_ORDINAL>day VERB_MONTH>month", d.NOT_A_VERB),
    shape(f"[the] {_DAY} day of ANY_MONTH>month"),
    shape("D>day . MONTH>month"),
    shape(f"WHICH>which {_DAY} [of] ANY_MONTH>month"),
    shape(f"[WHICH>which] MONTH>month [the|SEP] {_DAY}", d.NOT_A_LENGTH),
    shape(f"[WHICH>which] VERB_MONTH>month [the|SEP] {_DAY}", d.VERB_MONTH_FIRST),
    shape("ANY_MONTH>month , [the] PLAIN_ORDINAL>day", d.CLOSED),
    shape(f"[the] {_DAY} {TO} [the] DAY|ORDINAL>end_day [of] ANY_MONTH>month", d.NAMED_RANGE),
    shape(f"[the] {_DAY} and [the] DAY|ORDINAL>end_day [of] ANY_MONTH>month", d.NAMED_BETWEEN),
    shape(f"ANY_MONTH>month {_DAY} {TO} [the] DAY|ORDINAL>end_day", d.RANGE),
    shape(f"ANY_MONTH>month {_DAY} and [the] DAY|ORDINAL>end_day", d.BETWEEN),
    shape("[the] PLAIN_ORDINAL>day", d.OF_A_MONTH),
    shape("the PLAIN_ORDINAL>day", d.PLAIN_ORDINAL),
    shape("the PLAIN_ORDINAL>day", d.LONE_ORDINAL),
    shape("[the] ORDINAL>day", d.ORDINAL),
    shape("[the] ORDINAL|D>day [day] of", d.OF_A_MONTH),
    shape("[the] ORDINAL>day of the month", d.CLOSED),
    shape("BIG_D>day", d.DAY_NUMBER),
    shape("D>day at", d.DAY_NUMBER._replace(ending="any")),
    shape("PLAIN_MONTH>month"),
    shape("ANY_MONTH>month", d.LONE_MONTH),
    shape("march", d.LONE_MARCH, month=3),
    shape("WHICH>which MONTH>month"),
    shape("WHICH>which VERB_MONTH>month", d.NAMED_MONTH),
    shape("[the] [year] NEAR_YEAR>year", d.LONE_YEAR),
    shape("[SEP] YEAR>year", d.YEAR),
    shape("' YY>year", d.YEAR),
    shape("D>day [SEP] ANY_MONTH>month SEP YY>year"),
    shape("ANY_MONTH>month SEP D>day SEP YY>year"),
    shape("YY>year", d.SHORT_YEAR),
    shape("CENTURY>century [hundred|oh] [and] SPELLED>year", d.YEAR),
    shape("two thousand [and] SPELLED>year", d.YEAR, century=20),
    shape("two thousand", d.YEAR, year=2000),
]

NUMERIC_DATES = [
    shape("YEAR>year SEP M>month SEP D>day"),
    shape("YEAR>year SEP BIG_D>day SEP M>month"),
    shape("YEAR>year [SEP|,] ANY_MONTH>month [SEP] D|ORDINAL>day", d.NOT_A_LENGTH),
    shape("YEAR>year SEP D>day SEP ANY_MONTH>month"),
    shape("D>day SEP YEAR>year SEP ANY_MONTH>month"),
    shape("ANY_MONTH>month SEP YEAR>year SEP D>day"),
    shape("YYYYMMDD>compact", d.COMPACT),
    shape("D>left SLASH|DASH D>right SLASH|DASH YEAR>year"),
    shape("D>left SLASH|DASH D>right SLASH|DASH YY>year", d.UNVERSIONED),
    shape("D>left / D>right / YEAR>year"),
    shape("D>left - D>right - NEAR_YEAR>year"),
    shape("NEAR_YEAR>year /|- M>month /|- D>day"),
    shape("D>left DOT D>right DOT YEAR>year", d.UNVERSIONED, day_first=True),
    shape("D>left DOT D>right DOT YY>year", d.VERSION_LIKE, day_first=True),
    shape("BIG_D|PADDED>day DOT PADDED>month DOT YY>year", d.UNVERSIONED),
    shape("D>day DOT M>month .", d.DOTTED),
    shape("BIG_D>day DOT M>month", d.DECIMAL_LIKE),
    shape("BIG_D|PADDED>left SLASH M>right", d.SCORE_LIKE),
    shape("M>left SLASH BIG_D|PADDED>right", d.SCORE_LIKE),
    shape("M>left SLASH M>right", d.FRACTION_LIKE),
    shape("M>month SLASH NEAR_YEAR>year", d.FRACTION_LIKE),
    shape("NEAR_YEAR>year DASH M>month", d.LONE_YEAR),
]

FEASTS = [
    shape(f"[WHICH>which] {name}", d.FEAST if " " in name else d.BARE_FEAST, holiday=name)
    for name in HOLIDAYS
]
