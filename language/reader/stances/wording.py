"""The patterns of `data/stances.toml`, and the cuts that all kinds of stance make with them."""

import re
from typing import Any

from nucleate.language.lexicon import EMPTY_WORDS, NUMERALS, entries, table
from nucleate.language.text import split_words

LONGEST_OPTION = 12
"""In words."""

TABLE = table("stances")
_NO_TOPICS = EMPTY_WORDS.union(NUMERALS, entries(TABLE["no_topics"]))


def compiled(pattern: str) -> re.Pattern[str]:
    for name, part in reversed(TABLE["parts"].items()):
        pattern = pattern.replace(f"{{{name}}}", part)
    return re.compile(pattern, re.IGNORECASE | re.VERBOSE)


def rows(name: str) -> list[tuple[re.Pattern[str], dict[str, Any]]]:
    return [(compiled(row["pattern"]), row) for row in TABLE[name]]


PATTERNS = {name: compiled(pattern) for name, pattern in TABLE["patterns"].items()}


def clause_of(text: str) -> str:
    """The text as far as its clause goes, without words that only round it off."""
    return PATTERNS["trailing"].sub("", PATTERNS["end"].split(text, maxsplit=1)[0].strip()).strip(" \"'*")


def split_at(name: str, text: str) -> tuple[str, str]:
    """What stands before and after the first match of a pattern."""
    found = PATTERNS[name].search(text)
    return (text[: found.start()], text[found.end() :]) if found else (text, "")


def is_option(text: str) -> bool:
    words = split_words(text)
    said = any(word not in EMPTY_WORDS for word in words)
    return said and len(words) <= LONGEST_OPTION and not PATTERNS["no_option"].search(text)


def heading_of(sentence: str, before: int) -> str:
    """The topic that a sentence names before it comes to its stance."""
    found = PATTERNS["heading"].match(sentence)
    if not found or found.end() > before + 1:
        return ""
    heading = (found["named"] or found["label"]).strip()
    return heading if topic_of(heading) else ""


def topic_of(*texts: str) -> tuple[str, ...]:
    words = (word.removesuffix("'s") for word in split_words(" ".join(texts)))
    return tuple(dict.fromkeys(word for word in words if word not in _NO_TOPICS and not word[0].isdigit()))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
