"""English words that say what kind of text or question this is."""

import re

FIRST_PERSON = frozenset({"i", "i'd", "i'll", "i'm", "i've", "im", "me", "my", "our", "we", "we're", "we've"})

_DAYS = "monday tuesday wednesday thursday friday saturday sunday yesterday today tonight tomorrow"
_SPANS = "morning night days week weeks weekend month months year years ago last next recently since"
TIME_WORDS = frozenset(f"{_DAYS} {_SPANS}".split())

REFERS_BACK = frozenset(
    {"he", "her", "him", "his", "it", "it's", "its", "she", "that", "their", "them", "there", "they", "those"}
)

ASKS_WHEN = re.compile(r"^\W*when\b|\bhow long\b|\b(?:what|which) (?:year|month|week|day|date|time)\b", re.I)
