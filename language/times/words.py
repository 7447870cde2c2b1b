"""The vocabulary: each word's tags, and the value that it has under each."""

from typing import Any

Tags = dict[str, Any]


def words(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


def _numbered(listing: str, first: int) -> dict[str, int]:
    return {word: n for n, group in enumerate(listing.split(), first) for word in group.split("|")}


def _valued(**groups: str) -> dict[str, str]:
    return {word: value for value, group in groups.items() for word in group.split()}


SPELLINGS = _valued(
    tomorrow="tmrw tmr tmw tmrow tmoro tomoz tomorow tommorow tommorrow 2moro 2morrow 2mrw",
    tonight="tonite 2nite 2night",
    today="tdy 2day otd",
    yesterday="yday yest",
    night="nite",
    morning="morn",
    afternoon="arvo aft",
    weekend="wknd wkend",
    week="wk",
    next="nxt",
    until="till til untill",
    through="thru",
    christmas="xmas",
    noon="midday",
    oclock="o'clock",
    at="@",
    am="a.m a.m.",
    pm="p.m p.m.",
    around="approx approximately roughly ~",
) | {
    "a m": "am",
    "p m": "pm",
    "o clock": "oclock",
    "o' clock": "oclock",
    "a. m.": "am",
    "p. m.": "pm",
    "a. m": "am",
    "p. m": "pm",
    "&": "and",
}

MONTHS = _numbered(
    "january|jan february|feb march|mar april|apr may june|jun july|jul august|aug september|sep|sept "
    "october|oct november|nov december|dec",
    1,
)
WEEKDAYS = _numbered(
    "monday|mon tuesday|tue|tues wednesday|wed|weds|wensday thursday|thu|thur|thurs friday|fri "
    "saturday|sat sunday|sun",
    0,
)
ABBREVIATIONS = words(
    "jan feb mar apr jun jul aug sep sept oct nov dec mon tue tues wed weds thu thur thurs fri sat sun"
)
_VERB_MONTHS = words("may march mar")
_PLAIN_MONTHS = words("january february july september october november december")
_VERB_WEEKDAYS = words("sat sun wed")

_CARDINALS = _numbered(
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen",
    1,
)
_ORDINALS = _numbered(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth",
    1,
) | {"thirtieth": 30}
TENS = {w: 10 * n for w, n in _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 2).items()}
ONES = [word for word, n in (_CARDINALS | _ORDINALS).items() if n < 10]

_WORDS_BY_TAG: dict[str, dict[str, Any]] = {
    "MONTH": {word: n for word, n in MONTHS.items() if word not in _VERB_MONTHS},
    "VERB_MONTH": {word: n for word, n in MONTHS.items() if word in _VERB_MONTHS},
    "PLAIN_MONTH": {word: n for word, n in MONTHS.items() if word in _PLAIN_MONTHS},
    "ANY_MONTH": MONTHS,
    "WEEKDAY": {word: n for word, n in WEEKDAYS.items() if word not in _VERB_WEEKDAYS},
    "ANY_WEEKDAY": WEEKDAYS,
    "WEEKDAYS": {f"{word}s": (n,) for word, n in WEEKDAYS.items() if word.endswith("day")}
    | {"weekdays": (0, 1, 2, 3, 4), "workdays": (0, 1, 2, 3, 4), "weekends": (5, 6)},
    "EACH_WEEKDAY": {word: (n,) for word, n in WEEKDAYS.items()}
    | {"weekday": (0, 1, 2, 3, 4), "workday": (0, 1, 2, 3, 4), "weekend": (5, 6)},
    "DAYS": {"yesterday": -1, "today": 0, "tomorrow": 1},
    "WHICH": _valued(this="this", next="next", last="last previous", coming="coming upcoming", past="past"),
    "SHIFT": _numbered("last|previous this|current|same next|coming|upcoming|following", -1),
    "PERIOD": _valued(week="week", weekend="weekend", month="month", quarter="quarter", year="year"),
    "UNIT": _valued(
        second="second seconds sec secs",
        minute="minute minutes min mins",
        hour="hour hours hr hrs h",
        day="day days d nights",
        workday="workday workdays weekday weekdays",
        week="week weeks wks w",
        fortnight="fortnight fortnights",
        month="month months mo mos mth mths",
        quarter="quarter quarters",
        year="year years yr yrs",
        decade="decade decades",
    ),
    "EVERY": _valued(
        hour="hourly",
        day="daily everyday",
        week="weekly",
        fortnight="fortnightly biweekly",
        month="monthly",
        quarter="quarterly",
        year="yearly annually",
    ),
    "EDGE": _valued(start="start beginning", middle="middle", end="end close"),
    "SIGN": {"after": 1, "from": 1, "since": 1, "following": 1, "before": -1},
    "PART": _valued(morning="morning", afternoon="afternoon", evening="evening eve", night="night"),
    "PARTS": _valued(morning="mornings", afternoon="afternoons", evening="evenings", night="nights"),
    "MEAL": _valued(
        breakfast="breakfast",
        lunch="lunch lunchtime",
        dinner="dinner dinnertime supper suppertime",
        bedtime="bedtime",
    ),
    "MERIDIEM": {"am": "am", "pm": "pm"},
    "FRACTION": {"quarter": 15, "half": 30},
    "ROUND": {"five": 5, "ten": 10, "twenty": 20, "twenty five": 25, "twenty-five": 25, "quarter": 15},
    "NTH": {"last": -1, "final": -1},
    "AMOUNT": {
        "a": 1,
        "an": 1,
        "another": 1,
        "couple": 2,
        "dozen": 12,
        "hundred": 100,
        "few": 3,
        "half": 0.5,
        "quarter": 0.25,
    },
}

ZONE_MINUTES = {
    "utc": 0, "gmt": 0, "bst": 60, "cet": 60, "cest": 120, "eet": 120, "eest": 180, "msk": 180,
    "ist": 330, "sgt": 480, "hkt": 480, "awst": 480, "jst": 540, "kst": 540, "acst": 570, "aest": 600,
    "aedt": 660, "nzst": 720, "nzdt": 780, "edt": -240, "est": -300, "cdt": -300, "cst": -360,
    "mdt": -360, "mst": -420, "pdt": -420, "pst": -480, "akst": -540, "hst": -600,
}  # fmt: skip
AMERICAN_ZONE_MINUTES = {
    "et": -300, "eastern": -300, "ct": -360, "central": -360, "mt": -420, "pt": -480, "pacific": -480,
}  # fmt: skip
"""Winter offsets of the zone names that follow North American daylight saving."""

PART_HOURS = {
    "first thing": (8, 9),
    "breakfast": (7, 9),
    "morning": (8, 12),
    "lunch": (12, 14),
    "afternoon": (12, 18),
    "evening": (18, 22),
    "dinner": (18, 20),
    "night": (20, 24),
    "bedtime": (22, 24),
}


COMMONEST = words("the a an of in on at to as so this and for from by am is about like")
COMMON = COMMONEST | words(
    "right good one two next last first after before all new time day days thing start end back away "
    "now less than over once every each other past soon later close half year years week second d h w"
)
"""Words too frequent to be worth a closer look by themselves."""


def count_tags(n: int) -> Tags:
    """What a number below 100 can be, whether in digits or in words."""
    spans = {"AMOUNT": (0, 99), "DAY": (1, 31), "HOUR": (0, 24), "HOUR12": (1, 12), "MINUTES": (1, 59)}
    return {tag: n for tag, (low, high) in spans.items() if low <= n <= high}


def ordinal_tags(n: int, *, plain: bool) -> Tags:
    """`plain` ordinals ("3rd", "twentieth") are more often dates than "first" or "second" are."""
    holds = {"ORDINAL": 1 <= n <= 31, "PLAIN_ORDINAL": plain and 1 <= n <= 31, "NTH": 1 <= n <= 5}
    return {tag: n for tag, applies in holds.items() if applies}


def _spelled_tags(n: int) -> Tags:
    holds = {"SPELLED": True, "SPELLED_MINUTE": 10 <= n < 60, "CENTURY": 15 <= n <= 20}
    return count_tags(n) | {tag: n for tag, applies in holds.items() if applies}


def _lexicon() -> dict[str, Tags]:
    lexicon = {word: _spelled_tags(n) for word, n in (_CARDINALS | TENS).items()}
    lexicon |= {word: ordinal_tags(n, plain=n > 10) for word, n in _ORDINALS.items()}
    for tens, base in TENS.items():
        for one in ONES:
            if one in _CARDINALS:
                tags = _spelled_tags(base + _CARDINALS[one])
            else:
                tags = ordinal_tags(base + _ORDINALS[one], plain=True)
            lexicon[f"{tens} {one}"] = lexicon[f"{tens}-{one}"] = tags
    zones = {"ZONE": {name: name for name in ZONE_MINUTES | AMERICAN_ZONE_MINUTES}}
    for tag, values in (_WORDS_BY_TAG | zones).items():
        for word, value in values.items():
            lexicon.setdefault(word, {})[tag] = value
    return lexicon


LEXICON = _lexicon()
