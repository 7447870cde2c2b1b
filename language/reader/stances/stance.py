"""What a stance is, and the patterns of `data/stances.toml` that divide a sentence into its parts."""

import operator
import re
from typing import Any, Literal, NamedTuple

from nucleate.language.lexicon import EMPTY_WORDS, NUMERALS, entries, table
from nucleate.language.reader.stances.amounts import CURRENCIES, Amount
from nucleate.language.text import split_words

Comparator = Literal["<", "<=", ">", ">="]
Confidence = Literal["tentative", "held", "committed"]

_COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}

LONGEST_OPTION = 12
"""In words."""

TABLE = table("stances")
_NO_TOPICS = EMPTY_WORDS.union(NUMERALS, entries(TABLE["no_topics"]))


class Bound(NamedTuple):
    comparator: Comparator
    amount: float
    unit: str
    """As in an `Amount`. "money" is a sum in a currency that was not named: "the budget is 8k"."""

    def allows(self, amount: Amount) -> bool | None:
        """Whether an amount keeps within it, or None if it measures something else."""
        if amount.unit != self.unit and not (self.unit == "money" and amount.unit in CURRENCIES):
            return None
        return bool(_COMPARE[self.comparator](amount.value, self.amount))


class Stance(NamedTuple):
    kind: Literal["decision", "tradeoff", "constraint"]
    summary: str
    topic: tuple[str, ...]
    """The words that say what it is about, in lower case, without those of the reason."""
    reason: str = ""
    confidence: Confidence | None = None
    """Only a decision has one."""
    choice: str = ""
    """Empty in a decision that only rejects something."""
    rejected: str = ""
    poles: tuple[str, ...] = ()
    bound: Bound | None = None


def compiled(pattern: str) -> re.Pattern[str]:
    for name, part in reversed(TABLE["parts"].items()):
        pattern = pattern.replace(f"{{{name}}}", part)
    return re.compile(pattern, re.IGNORECASE | re.VERBOSE)


def rows(name: str) -> list[tuple[re.Pattern[str], dict[str, Any]]]:
    return [(compiled(row["pattern"]), row) for row in TABLE[name]]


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


PATTERNS = {name: compiled(pattern) for name, pattern in TABLE["patterns"].items()}
