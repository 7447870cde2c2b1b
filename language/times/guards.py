"""The guards of the grammar: what must, and must not, stand near a match for it to be a time.

"May", "sat" and "3/4" are often something else. `context` checks a match against its guard.
"""

from typing import NamedTuple

from nucleate.language.lexicon import entries
from nucleate.language.times.model import slot_set
from nucleate.language.times.words import LISTS

Words = frozenset[str]
_NONE: Words = frozenset()


class TimeGuard(NamedTuple):
    """If it has `leads`, `trails`, `after_slots` or `before_slots`, one of them must confirm the match."""

    leads: Words = _NONE
    """Words that confirm the match by standing before it."""
    after_slots: Words = _NONE
    """Slots that confirm it if an earlier match of the phrase fills one."""
    before_slots: Words = _NONE
    """Slots that confirm it if the next match fills one."""
    trails: Words = _NONE
    """Words that confirm it by standing after it."""
    capital: bool = False
    """A capital letter confirms it, unless that merely opens a longer sentence."""
    ending: str = "any"
    """What may follow: anything, an `uncounted` word, a word that leaves it `closed`, or a `stop`."""
    only_after: Words = _NONE
    never_after: Words = _NONE
    never_before: Words = _NONE
    blockers: Words = _NONE
    """Words that rule it out from anywhere shortly before it."""


DAY_SLOTS = slot_set("days weekday weekdays day holiday length every nth")
_OPENING = frozenset(["", "\n"])
_DATE_LEADS = entries("on by until before after since from due for through between starting dated deadline")
_MONTH_LEADS = entries("in by until since during through before after between starting due")
_CLOCK_LEADS = entries("at by until before after")
MOVES, _SCORES = LISTS["moves"], LISTS["scores"]
_AMOUNTS = _SCORES | LISTS["amounts"]
_SUBJECTS = entries("i we he she they who it just have has had been was were get got the a newly")
_TAKES_ON = entries("bet set put turn turned click tap agreed settled focus stuck work working it 's")
_DETERMINERS = entries("my your his her our their a an good great nice happy merry")

UNGUARDED = TimeGuard()
UNCOUNTED = TimeGuard(ending="uncounted")
CLOSED = TimeGuard(ending="closed")
NOW = TimeGuard(ending="stop", never_after=entries("for by not until from and but so ok okay just even well"))
OPEN_WEEKDAY = TimeGuard(never_after=entries("a ruby casual good great nice happy lovely wonderful"))
VERB_WEEKDAY = TimeGuard(
    leads=_DATE_LEADS - {"for", "from"} | entries("this next or about /"),
    trails=entries("or / works suits"),
    after_slots=slot_set("unit hour day length edge"),
    before_slots=slot_set("hour part day unit"),
    capital=True,
    never_after=_SUBJECTS,
    never_before=entries("down exam test score scores prep cream screen"),
)
WED = TimeGuard(
    ending="closed", never_after=_SUBJECTS - {"it"} | entries("to you be"), never_before=entries("in the")
)
LONE_MONTH = TimeGuard(
    leads=_MONTH_LEADS,
    after_slots=slot_set("edge nth length every"),
    before_slots=slot_set("year unit"),
    never_before=entries("'s be have not"),
)
LONE_MARCH = TimeGuard(
    leads=entries("for from"), capital=True, ending="closed", never_after=_DETERMINERS | {"the"}
)
NAMED_MONTH = TimeGuard(ending="closed", never_before=entries("'s , or not please still well again too"))
VERB_MONTH_FIRST = TimeGuard(
    ending="uncounted", never_after=entries("i we you he she they"), never_before=entries("that")
)
LONE_YEAR = TimeGuard(
    leads=_MONTH_LEADS, after_slots=slot_set("edge length"), ending="closed", blockers=_AMOUNTS
)
YEAR = TimeGuard(after_slots=slot_set("month holiday quarter"), ending="uncounted")
SHORT_YEAR = TimeGuard(
    after_slots=slot_set("month"), ending="closed", never_after=entries(", at on by in from until")
)
PLAIN_ORDINAL = TimeGuard(
    leads=_DATE_LEADS | _OPENING | entries("to is 's about around of and or at"),
    after_slots=slot_set("weekday days unit every hour part edge length enclosing toward"),
    before_slots=slot_set("hour unit every"),
    ending="closed",
)
LONE_ORDINAL = TimeGuard(ending="stop", never_after=entries("was came finished 'm am in take took"))
ORDINAL = TimeGuard(
    leads=entries("on by until due"),
    after_slots=slot_set("weekday every unit"),
    before_slots=slot_set("unit every"),
    ending="closed",
)
DAY_NUMBER = TimeGuard(
    after_slots=slot_set("weekday"), ending="closed", never_after=entries("at by until before after from ,")
)
FRACTION_LIKE = TimeGuard(
    leads=_DATE_LEADS - {"for"},
    after_slots=slot_set("weekday hour days"),
    before_slots=slot_set("hour"),
    ending="uncounted",
    blockers=_AMOUNTS,
)
SCORE_LIKE = TimeGuard(ending="uncounted", blockers=_SCORES | entries("got gave give"))
DECIMAL_LIKE = TimeGuard(
    leads=entries("on until due"), after_slots=slot_set("weekday"), ending="closed", blockers=_AMOUNTS
)
BESIDE_WEEKDAY = TimeGuard(
    after_slots=slot_set("weekday"), ending="closed", never_after=entries("at from between")
)
COMPACT = TimeGuard(never_after=entries("order id number no ticket invoice ref code account build version"))
COLON_TIME = TimeGuard(blockers=_SCORES, never_before=entries("ratio scale meeting odds split pace"))
AT_HOUR = TimeGuard(leads=entries("at"), ending="uncounted", blockers=_AMOUNTS)
BARE_HOUR = TimeGuard(
    leads=_CLOCK_LEADS, after_slots=DAY_SLOTS | {"part"}, ending="closed", blockers=_AMOUNTS
)
HOUR_BEFORE_DAY = TimeGuard(
    before_slots=slot_set("part days weekday day"),
    only_after=_OPENING | entries(", say maybe about around back there meet is 's do then ok okay"),
)
UNCOUNTED_HOUR = TimeGuard(never_after=entries("had have ate take took need bought got only and"))
AT_A_STOP = TimeGuard(ending="stop")
NOW_PLEASE = TimeGuard(trails=entries("please pls plz"), never_after=NOW.never_after)
ON_A_NUMBER = TimeGuard(
    leads=entries("on"), ending="closed", blockers=_AMOUNTS | _TAKES_ON, never_before=entries("and to - the")
)
UNLIKE_A_FRACTION = TimeGuard(ending="closed", blockers=_AMOUNTS | entries("got gave give"))
LED_CLOCK = TimeGuard(
    leads=_CLOCK_LEADS | entries("around from for since"),
    after_slots=DAY_SLOTS | {"part"},
    before_slots=DAY_SLOTS | {"part"},
    ending="closed",
    blockers=_AMOUNTS,
)
PRICE_LIKE = LED_CLOCK._replace(leads=_CLOCK_LEADS, before_slots=slot_set("part"))
MILITARY = TimeGuard(leads=_CLOCK_LEADS, before_slots=slot_set("zone"), ending="closed", blockers=_AMOUNTS)
MINUTES_TO = LED_CLOCK._replace(
    leads=LED_CLOCK.leads | _OPENING | {"'s"}, never_after=entries("from between")
)
DOTTED_CLOCK = LED_CLOCK._replace(leads=_CLOCK_LEADS)
AGE_LIKE = BARE_HOUR._replace(never_before=entries("i you he she they we it and"))
RANGE = TimeGuard(ending="uncounted", blockers=MOVES | _SCORES)
BARE_RANGE = TimeGuard(
    leads=entries("from between free available open"),
    after_slots=DAY_SLOTS | {"part"},
    before_slots=DAY_SLOTS | {"part"},
    ending="closed",
    blockers=MOVES | _AMOUNTS | entries("scale range ranges number count kids ages went goes pick rate"),
)
BETWEEN = BARE_RANGE._replace(leads=entries("between"), after_slots=_NONE, before_slots=_NONE)
ZONE = TimeGuard(after_slots=slot_set("hour"))
PART = TimeGuard(
    leads=entries("by until before"), after_slots=DAY_SLOTS | {"hour"}, never_after=entries("good ,")
)
MEAL = TimeGuard(
    leads=entries("at by before after"), after_slots=DAY_SLOTS, ending="closed", never_after=entries(",")
)
FIRST_THING = TimeGuard(
    ending="closed", never_after=entries("the"), never_before=entries("i we you to that is 's")
)
PERIOD = TimeGuard(never_after=_DETERMINERS, never_before=entries("of"))
THE_PERIOD = TimeGuard(
    leads=entries("on at over by before until for during after"), never_before=entries("of")
)
AHEAD = TimeGuard(
    never_after=entries("time times once twice"),
    blockers=entries("haven't hasn't hadn't took"),
    never_before=entries("old a an per"),
)
WEEK_ON = TimeGuard(
    before_slots=slot_set("weekday days"), never_after=entries("once twice times days hours for")
)
HABIT = TimeGuard(ending="closed", never_after=_DETERMINERS | entries("the hate love like"))
LISTED = TimeGuard(after_slots=slot_set("every"))
HOLIDAY = TimeGuard(
    never_after=_DETERMINERS, never_before=entries("card cards gift gifts present presents party sale")
)
BARE_HOLIDAY = TimeGuard(ending="closed", never_after=_DETERMINERS)
PREPOSITIONS = entries("in on at by from")
NOT_A_VERB = TimeGuard(never_before=entries("be have not"))
NOT_A_LENGTH = TimeGuard(
    never_before=entries("days weeks months years hours minutes times people am pm oclock")
)
NOT_A_DURATION = TimeGuard(never_after=entries("for in took of"))
THIS_DAY = TimeGuard(ending="closed", never_after=entries("to"))
MIDNIGHT = TimeGuard(never_after=entries("a the my"), never_before=entries("snack oil blue mass sun"))
NOT_OF = TimeGuard(never_before=entries("of"))
COB = TimeGuard(never_after=entries("the a"))
NAMED_RANGE = TimeGuard(blockers=MOVES)
NAMED_BETWEEN = TimeGuard(leads=entries("between"))
OF_A_MONTH = TimeGuard(before_slots=slot_set("unit every"), never_before=entries("week"))
UNVERSIONED = TimeGuard(blockers=_SCORES)
VERSION_LIKE = FRACTION_LIKE._replace(leads=entries("on by until due dated"))
DOTTED = FRACTION_LIKE._replace(leads=_DATE_LEADS | _OPENING | entries("the"), ending="any")
RECENT = TimeGuard(leads=entries("in over during within for"), never_before=entries("of"))
LATER = TimeGuard(ending="closed")
AFTER_A_WHILE = TimeGuard(leads=entries("me back again"), ending="closed")
FRIDAY_WEEK = TimeGuard(
    after_slots=slot_set("weekday days"), ending="closed", never_after=entries(", the in of on at -")
)
END_OF_DAY = TimeGuard(never_before=entries(", it i we you they"))
ISO_ZONE = TimeGuard(after_slots=slot_set("exact"))
HALF_DAY = TimeGuard(
    after_slots=slot_set("days weekday"), ending="closed", never_before=entries("i"), never_after=entries(",")
)
EVERY = TimeGuard(never_after=entries("worth loved love enjoyed enjoy"), never_before=entries("of counts"))
PLURAL_DAYS = TimeGuard(never_after=_DETERMINERS | entries("hate love like two three few some most many of"))


def needs(slots: str, never_after: str = "") -> TimeGuard:
    """The guard of a pattern that only opens a phrase, such as "the end of" or "two days after"."""
    return TimeGuard(before_slots=slot_set(slots), never_after=entries(never_after))
