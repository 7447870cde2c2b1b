"""The words that tie pieces and phrases together, and those that part them."""

from nucleate.language.times.words import words

_TIME_OF_DAY = words("hour part")

GLUE: dict[str, frozenset[str] | None] = {
    **dict.fromkeys(words(", ( ) - on sharp")),
    "at": words("hour part day weekday edge"),
    "of": words("unit month year every"),
    "in": words("month year"),
    "the": words("unit year"),
    "year": words("year"),
    "'s": words("weekday"),
    ":": words("hour"),
    "for": words("minute meridiem"),
    **dict.fromkeys(words("and /"), words("weekdays")),
    **dict.fromkeys(
        words("around about say like sometime starting beginning by before after until from between"),
        _TIME_OF_DAY,
    ),
}
"""Words that may stand between two pieces, and the slots of which the second must then fill one."""
GLUE_ROLES = {
    "by": "by",
    "before": "by",
    "until": "by",
    "after": "from",
    "from": "from",
    "starting": "from",
    "beginning": "from",
}

RANGE_WORDS = words("to - until through")
LIST_WORDS = RANGE_WORDS | words("or and /")
CLAUSE_BREAKS = words(", . ! ? ; but so because then") | {"\n"}
DATING_SLOTS = words("days weekday weekdays day month year quarter holiday unit from_now every")
