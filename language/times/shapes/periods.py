"""Weeks, months and years, their parts, and distances from now or from another day."""

from nucleate.language.times import doubts as d
from nucleate.language.times.meaning import Length, Slots
from nucleate.language.times.shapes.notation import ANCHOR, shape

_PERIOD = "unit month year quarter"
_HEDGE = "[about|around|another|like|exactly|just]"
_AT_THIS_TIME: Slots = {"from_now": True, "keeps_clock": True}

PERIODS = [
    shape("SHIFT>shift PERIOD>unit", d.PERIOD),
    shape("this coming|upcoming weekend", unit="weekend"),
    shape("[the] coming|upcoming weekend", unit="weekend"),
    shape("this past weekend", unit="weekend", shift=-1),
    shape("the weekend", d.THE_PERIOD, unit="weekend"),
    shape("[the] PERIOD>unit after next", shift=2),
    shape("[the] PERIOD>unit before last", shift=-2),
    shape("q Q>quarter"),
    shape("[the] EDGE>edge of [the] PERIOD>unit", d.PERIOD),
    shape("week|month|quarter|year>unit [-|'s] end", d.CLOSED, edge="end"),
    shape("eow", unit="week", edge="end"),
    shape("eom", unit="month", edge="end"),
    shape("eoq", unit="quarter", edge="end"),
    shape("eoy", unit="year", edge="end"),
    shape("midweek", unit="week", edge="middle"),
    shape("mid [-] week|month|year>unit", edge="middle"),
    shape("later in the week|month|year>unit", edge="late"),
    shape(
        "[the] EDGE>edge [of]", d.needs(_PERIOD, "to will we i they")._replace(never_before=d.PREPOSITIONS)
    ),
    shape("mid [-]", d.needs(_PERIOD), edge="middle"),
    shape("early|late>edge [in]", d.needs(_PERIOD, "be was were am is are running")),
    shape("[the] NTH>nth ANY_WEEKDAY>weekday of|in", d.needs("month unit every")),
    shape("[the] NTH>nth day|week|weekend>nth_of of|in", d.needs("month unit every")),
    shape("[the] NTH>nth business|working day of|in", d.needs("month unit every"), nth_of="workday"),
    shape("the month", d.Doubt(after=frozenset({"nth"})), unit="month"),
    shape("[the] week|weekend>enclosing of|commencing|beginning|starting", d.needs("day holiday")),
]

OFFSETS = [
    shape("[right] now", d.NOW, from_now=True),
    shape("right now|away", from_now=True),
    shape("at this|the [present|current] moment", d.CLOSED, from_now=True),
    shape("at the present|current time", from_now=True),
    shape("at this time", d.NOW, from_now=True),
    shape("now", d.NOW_PLEASE, from_now=True),
    shape("just now", d.AT_A_STOP, from_now=True),
    shape("at present", d.CLOSED, from_now=True),
    shape("at the minute", d.AT_A_STOP, from_now=True),
    shape("immediately", d.AT_A_STOP, from_now=True),
    shape("the past UNIT>one", d.RECENT, from_now=True, until_now=True, sign=-1),
    shape("LENGTH>length before|after>sign", d.AT_A_STOP, relative=True),
    shape("asap", from_now=True),
    shape("this time tomorrow", **_AT_THIS_TIME, length=Length(days=1)),
    shape("this time yesterday", **_AT_THIS_TIME, length=Length(days=-1)),
    shape("this time next week|month|year>one", **_AT_THIS_TIME),
    shape("this time last week|month|year>one", **_AT_THIS_TIME, sign=-1),
    shape("AMOUNT>count WEEKDAYS>counted from now|today"),
    shape("in AMOUNT>count WEEKDAYS>counted"),
    shape("AMOUNT>count WEEKDAYS>counted ago", sign=-1),
    shape("as soon as possible", from_now=True),
    shape(f"in {_HEDGE} LENGTH>length ['s|'] [time]", d.AHEAD, from_now=True),
    shape(f"in {_HEDGE} LENGTH>length from now", from_now=True),
    shape("in|within LENGTH>length SIGN>sign", d.needs(f"{ANCHOR} year")),
    shape("within [the] [next] LENGTH>length", d.NOT_OF, from_now=True, role="by"),
    shape("within the [next] UNIT>one", from_now=True, role="by"),
    shape("in|over|during the next|coming LENGTH>length", from_now=True, role="by"),
    shape("in|over|during the next|coming UNIT>one", d.NOT_OF, from_now=True, role="by"),
    shape("in under LENGTH>length", d.AHEAD, from_now=True, role="by"),
    shape("in less than LENGTH>length", d.AHEAD, from_now=True, role="by"),
    shape("[the] last|past LENGTH>length", d.RECENT, from_now=True, until_now=True, sign=-1),
    shape("LENGTH>length SIGN>sign now", from_now=True),
    shape("LENGTH>length later|hence", d.LATER, from_now=True),
    shape("after LENGTH>length", d.AFTER_A_WHILE, from_now=True),
    shape("LENGTH>length ago [today]", from_now=True, sign=-1),
    shape("LENGTH>length back|earlier", d.NOW, from_now=True, sign=-1),
    shape("LENGTH>length SIGN>sign", d.needs(f"{ANCHOR} hour edge unit")),
    shape("LENGTH>length prior to", d.needs(f"{ANCHOR} hour edge unit"), sign=-1),
    shape("[the] day|week>one after|before>sign", d.needs(f"{ANCHOR} edge", "all every each")),
    shape("the day|week>one after|before>sign", d.AT_A_STOP, relative=True),
    shape("[the] ANY_WEEKDAY>toward after|before>sign", d.needs("day holiday")),
    shape("a|one|1 week [on]", d.WEEK_ON, length=Length(days=7)),
    shape("two|2 weeks on", d.WEEK_ON, length=Length(days=14)),
    shape("a fortnight [on]", d.WEEK_ON, length=Length(days=14)),
    shape("week|fortnight>one", d.FRIDAY_WEEK),
]
