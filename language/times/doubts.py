"""When a shape that may be ordinary language counts as a time: the words and slots around it."""

from typing import NamedTuple

from nucleate.language.times.words import words

Words = frozenset[str]
_NONE: Words = frozenset()


class Doubt(NamedTuple):
    """A piece with `leads`, `trails`, `after` or `before` needs one of them to vouch for it."""

    leads: Words = _NONE
    """Words that vouch for the piece by standing before it."""
    after: Words = _NONE
    """Slots that vouch for it from earlier in the phrase."""
    before: Words = _NONE
    """Slots that vouch for it from later in the phrase."""
    trails: Words = _NONE
    """Words that vouch for it by standing after it."""
    capital: bool = False
    """A capital letter vouches for it, unless that merely opens a longer sentence."""
    ending: str = "any"
    """What may follow: anything, an `uncounted` word, a word that leaves it `closed`, or a `stop`."""
    only_after: Words = _NONE
    never_after: Words = _NONE
    never_before: Words = _NONE
    spoilers: Words = _NONE
    """Words that rule it out from anywhere shortly before it."""


STOPS = frozenset(["", "\n", *'.,;:!?)]("*-'])
CLOSERS = STOPS | words(
    "to and or but so if when then because as at on in for with from by until before after since while "
    "through i we you he she it they i'll we'll i'm we're i'd i've that is was will would works suits "
    "please pls plz ok okay sharp latest instead too though anyway again already this next last every "
    "each tonight about around not should could can thanks the my our 's ish lol now there here right "
    "together"
)
COUNTED = words(
    "percent per cent people men women children feet foot inch cup tsp tbsp teaspoon tablespoon oz lb kg "
    "g mg ml km mi mph kph cm mm k x gb mb usd eur gbp of off out more less other point place star "
    "million billion thousand hundred dozen mile pound dollar euro am pm year month week day hour minute "
    "min hr way full done price size scale speed another go time stage end side"
)
MOVES = words(
    "move moved moves moving push pushed pushing reschedule rescheduled rescheduling postpone postponed "
    "change changed changing shift shifted bump bumped switch switched delay delayed slipped brought"
)
BY = words("by before until due within deadline")
FROM = words("after from since starting beginning")
HEDGES = words("the about around on at like is :")
STREETS = words("street st road rd avenue ave lane drive way boulevard blvd")
ARRIVALS = words("at by until meet there here home back over come arrive leave call you me start starts up")
MERIDIEM_HINTS = dict.fromkeys(words("dinner supper drinks party pub concert movie bed tonight"), "pm")
MERIDIEM_HINTS |= dict.fromkeys(words("breakfast wake alarm sunrise morning"), "am")
MERIDIEM_HINTS |= dict.fromkeys(words("evening afternoon"), "pm")
PAST_VERBS = words("was were did had went happened came left saw met said told got")

DAY_SLOTS = words("days weekday weekdays day holiday length every nth")
_OPENING = frozenset(["", "\n"])
_DATE_LEADS = words("on by until before after since from due for through between starting dated deadline")
_MONTH_LEADS = words("in by until since during through before after between starting due")
_CLOCK_LEADS = words("at by until before after")
_SUBJECTS = words("i we he she they who it just have has had been was were get got the a newly")
_SCORES = words(
    "score scored scores scoring rated rating won lost beat win bp pressure version v release ratio odds "
    "python page chapter verse psalm john"
)
_AMOUNTS = _SCORES | words(
    "increase increased decrease decreased multiply multiplied divide divided grew rose fell dropped "
    "reduce reduced priced valued sold cost costs age aged look looking looked capped stuck paid spent"
)
_BETS = words("bet set put turn turned click tap agreed settled focus stuck work working it 's")
_OWNERS = words("my your his her our their a an good great nice happy merry")

SURE = Doubt()
UNCOUNTED = Doubt(ending="uncounted")
CLOSED = Doubt(ending="closed")
NOW = Doubt(ending="stop", never_after=words("for by not until from and but so ok okay just even well"))
OPEN_WEEKDAY = Doubt(never_after=words("a ruby casual good great nice happy lovely wonderful"))
VERB_WEEKDAY = Doubt(
    leads=_DATE_LEADS - {"for", "from"} | words("this next or about /"),
    trails=words("or / works suits"),
    after=words("unit hour day length edge"),
    before=words("hour part day unit"),
    capital=True,
    never_after=_SUBJECTS,
    never_before=words("down exam test score scores prep cream screen"),
)
WED = Doubt(
    ending="closed", never_after=_SUBJECTS - {"it"} | words("to you be"), never_before=words("in the")
)
LONE_MONTH = Doubt(
    leads=_MONTH_LEADS,
    after=words("edge nth length every"),
    before=words("year unit"),
    never_before=words("'s be have not"),
)
LONE_MARCH = Doubt(leads=words("for from"), capital=True, ending="closed", never_after=_OWNERS | {"the"})
NAMED_MONTH = Doubt(ending="closed", never_before=words("'s , or not please still well again too"))
VERB_MONTH_FIRST = Doubt(
    ending="uncounted", never_after=words("i we you he she they"), never_before=words("that")
)
LONE_YEAR = Doubt(leads=_MONTH_LEADS, after=words("edge length"), ending="closed", spoilers=_AMOUNTS)
YEAR = Doubt(after=words("month holiday quarter"), ending="uncounted")
SHORT_YEAR = Doubt(after=words("month"), ending="closed", never_after=words(", at on by in from until"))
PLAIN_ORDINAL = Doubt(
    leads=_DATE_LEADS | _OPENING | words("to is 's about around of and or at"),
    after=words("weekday days unit every hour part edge length enclosing toward"),
    before=words("hour unit every"),
    ending="closed",
)
LONE_ORDINAL = Doubt(ending="stop", never_after=words("was came finished 'm am in take took"))
ORDINAL = Doubt(
    leads=words("on by until due"),
    after=words("weekday every unit"),
    before=words("unit every"),
    ending="closed",
)
DAY_NUMBER = Doubt(
    after=words("weekday"), ending="closed", never_after=words("at by until before after from ,")
)
FRACTION_LIKE = Doubt(
    leads=_DATE_LEADS - {"for"},
    after=words("weekday hour days"),
    before=words("hour"),
    ending="uncounted",
    spoilers=_AMOUNTS,
)
SCORE_LIKE = Doubt(ending="uncounted", spoilers=_SCORES | words("got gave give"))
DECIMAL_LIKE = Doubt(leads=words("on until due"), after=words("weekday"), ending="closed", spoilers=_AMOUNTS)
BESIDE_WEEKDAY = Doubt(after=words("weekday"), ending="closed", never_after=words("at from between"))
COMPACT = Doubt(never_after=words("order id number no ticket invoice ref code account build version"))
COLON_TIME = Doubt(spoilers=_SCORES, never_before=words("ratio scale meeting odds split pace"))
AT_HOUR = Doubt(leads=words("at"), ending="uncounted", spoilers=_AMOUNTS)
BARE_HOUR = Doubt(leads=_CLOCK_LEADS, after=DAY_SLOTS | {"part"}, ending="closed", spoilers=_AMOUNTS)
HOUR_BEFORE_DAY = Doubt(
    before=words("part days weekday day"),
    only_after=_OPENING | words(", say maybe about around back there meet is 's do then ok okay"),
)
UNCOUNTED_HOUR = Doubt(never_after=words("had have ate take took need bought got only and"))
AT_A_STOP = Doubt(ending="stop")
NOW_PLEASE = Doubt(trails=words("please pls plz"), never_after=NOW.never_after)
ON_A_NUMBER = Doubt(
    leads=words("on"), ending="closed", spoilers=_AMOUNTS | _BETS, never_before=words("and to - the")
)
UNLIKE_A_FRACTION = Doubt(ending="closed", spoilers=_AMOUNTS | words("got gave give"))
LED_CLOCK = Doubt(
    leads=_CLOCK_LEADS | words("around from for since"),
    after=DAY_SLOTS | {"part"},
    before=DAY_SLOTS | {"part"},
    ending="closed",
    spoilers=_AMOUNTS,
)
PRICE_LIKE = LED_CLOCK._replace(leads=_CLOCK_LEADS, before=words("part"))
MILITARY = Doubt(leads=_CLOCK_LEADS, before=words("zone"), ending="closed", spoilers=_AMOUNTS)
MINUTES_TO = LED_CLOCK._replace(leads=LED_CLOCK.leads | _OPENING | {"'s"}, never_after=words("from between"))
DOTTED_CLOCK = LED_CLOCK._replace(leads=_CLOCK_LEADS)
AGE_LIKE = BARE_HOUR._replace(never_before=words("i you he she they we it and"))
RANGE = Doubt(ending="uncounted", spoilers=MOVES | _SCORES)
BARE_RANGE = Doubt(
    leads=words("from between free available open"),
    after=DAY_SLOTS | {"part"},
    before=DAY_SLOTS | {"part"},
    ending="closed",
    spoilers=MOVES | _AMOUNTS | words("scale range ranges number count kids ages went goes pick rate"),
)
BETWEEN = BARE_RANGE._replace(leads=words("between"), after=_NONE, before=_NONE)
ZONE = Doubt(after=words("hour"))
PART = Doubt(leads=words("by until before"), after=DAY_SLOTS | {"hour"}, never_after=words("good ,"))
MEAL = Doubt(leads=words("at by before after"), after=DAY_SLOTS, ending="closed", never_after=words(","))
FIRST_THING = Doubt(ending="closed", never_after=words("the"), never_before=words("i we you to that is 's"))
PERIOD = Doubt(never_after=_OWNERS, never_before=words("of"))
THE_PERIOD = Doubt(leads=words("on at over by before until for during after"), never_before=words("of"))
AHEAD = Doubt(
    never_after=words("time times once twice"),
    spoilers=words("haven't hasn't hadn't took"),
    never_before=words("old a an per"),
)
WEEK_ON = Doubt(before=words("weekday days"), never_after=words("once twice times days hours for"))
HABIT = Doubt(ending="closed", never_after=_OWNERS | words("the hate love like"))
LISTED = Doubt(after=words("every"))
FEAST = Doubt(never_after=_OWNERS, never_before=words("card cards gift gifts present presents party sale"))
BARE_FEAST = Doubt(ending="closed", never_after=_OWNERS)
PREPOSITIONS = words("in on at by from")
NOT_A_VERB = Doubt(never_before=words("be have not"))
NOT_A_LENGTH = Doubt(never_before=words("days weeks months years hours minutes times people am pm oclock"))
NOT_A_DURATION = Doubt(never_after=words("for in took of"))
THIS_DAY = Doubt(ending="closed", never_after=words("to"))
MIDNIGHT = Doubt(never_after=words("a the my"), never_before=words("snack oil blue mass sun"))
NOT_OF = Doubt(never_before=words("of"))
NOT_CORN = Doubt(never_after=words("the a"))
NAMED_RANGE = Doubt(spoilers=MOVES)
NAMED_BETWEEN = Doubt(leads=words("between"))
OF_A_MONTH = Doubt(before=words("unit every"), never_before=words("week"))
UNVERSIONED = Doubt(spoilers=_SCORES)
VERSION_LIKE = FRACTION_LIKE._replace(leads=words("on by until due dated"))
DOTTED = FRACTION_LIKE._replace(leads=_DATE_LEADS | _OPENING | words("the"), ending="any")
RECENT = Doubt(leads=words("in over during within for"), never_before=words("of"))
LATER = Doubt(ending="closed")
AFTER_A_WHILE = Doubt(leads=words("me back again"), ending="closed")
FRIDAY_WEEK = Doubt(after=words("weekday days"), ending="closed", never_after=words(", the in of on at -"))
END_OF_DAY = Doubt(never_before=words(", it i we you they"))
ISO_ZONE = Doubt(after=words("exact"))
HALF_DAY = Doubt(
    after=words("days weekday"), ending="closed", never_before=words("i"), never_after=words(",")
)
EVERY = Doubt(never_after=words("worth loved love enjoyed enjoy"), never_before=words("of counts"))
PLURAL_DAYS = Doubt(never_after=_OWNERS | words("hate love like two three few some most many of"))


def needs(slots: str, never_after: str = "") -> Doubt:
    """The doubt of a piece that only opens a phrase: "the end of", "two days after"."""
    return Doubt(before=words(slots), never_after=words(never_after))
