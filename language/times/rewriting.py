"""Rewrite a phrase of time, in one of several languages, into words that the English grammar reads.

`data/times_shared.toml` describes the data. A phrase with a word that a language lacks is not in that
language, so no word is ever passed over.
"""

import re
import unicodedata
from difflib import get_close_matches
from functools import cache, cached_property
from itertools import product
from typing import Any

from nucleate.language.lexicon import NUMERALS, ORDINALS, entries, table
from nucleate.language.times.words import LEXICON, MERIDIEM_HINTS, MONTHS, SPELLINGS, WEEKDAYS

ENGLISH = "en"
_CODES = (ENGLISH, "de", "es", "fr", "it", "pt", "zh")

_HAN = "\u3007\u4e00-\u9fff"
_TOKEN = re.compile(
    rf"[0-9]+(?:[-:./][0-9]+)*|(?<=[0-9])\.|[{_HAN}]|(?:(?![{_HAN}])[^\W\d_])+|[^\s.'()\"!?\u00bf\u00a1]"
)
_ACCENT = re.compile("[\u0300-\u036f]")
_ORDINAL_MARK = re.compile(r"(?<=[0-9])\.?[\u00ba\u00b0\u00aa]")
_DECIMAL_COMMA = re.compile(r"(?<![0-9][:.][0-9]{2})(?<=[0-9]),(?=[0-9])")
_HYPHEN = re.compile(r"(?<=[a-z]) ?- ?(?=[a-z])")
_HYPHENATED = re.compile(r"\b([a-z]+)\.? ?- ?([a-z]+)")
_RANGE_MARK = "\u2192"
_PLAIN_MARKS = str.maketrans("\u2019\u2018\u2013\u2014\u3001\u3002\u201c\u201d\u00ab\u00bb", '\'\'--,.""""')
_WITHOUT_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_SHORTEST_COMPOUND_PART = 3
_TYPO_SIMILARITY = 0.85
"""The share of their letters that a typo and its word have in common."""

_MACRO = re.compile(r"\{([a-z_]+)\}")
_CLOCK_SUM = re.compile(r"(?:(\d+):(\d\d)|(noon|midnight)) (PLUS|MINUS) (\d+)")
_NUMBERED_MONTH = re.compile(r"#0?(1[0-2]|[1-9])\b")
_MONTH_NAMES: dict[str, str] = {str(number): name for name, number in reversed(MONTHS.items())}

_Words = tuple[str, ...]
_Rules = list[tuple[re.Pattern[str], str]]


def normalize(text: str) -> str:
    """Lower case, without accents, and with plain digits and marks."""
    decomposed = unicodedata.normalize("NFKD", _ORDINAL_MARK.sub(".", text)).casefold()
    return _ACCENT.sub("", decomposed).translate(_PLAIN_MARKS)


def words_of(text: str) -> _Words:
    """Each Chinese character is a word. A dot is kept only after a number, which it may make an ordinal."""
    return tuple(_TOKEN.findall(_HYPHEN.sub(" ", _DECIMAL_COMMA.sub(".", normalize(text)))))


class Language:
    def __init__(self, code: str) -> None:
        self.code = code
        self._data = data = table(f"times_{code}")
        hints = {half: entries(data.get(f"{half}_hints", "")) for half in ("am", "pm")}
        self.hints = {" ".join(words_of(word)): half for half in hints for word in hints[half]}
        if code == ENGLISH:
            self.hints |= MERIDIEM_HINTS
        self.markers = frozenset(words_of(data["markers"]))
        self._edges = frozenset(words_of(data["edges"])) | set(",;:")
        self._meanings = _meanings(data, english=code == ENGLISH)
        self._longest = max(map(len, self._meanings))

    def is_ruled_out(self, context: str) -> bool:
        pattern = self._data.get("never_near")
        return bool(pattern and re.search(pattern, context))

    def uses_24_hours(self, phrase: str) -> bool:
        """Whether a clock time is written in the way that goes with the 24-hour clock in this language."""
        pattern = self._data.get("written_clock")
        return bool(pattern and re.search(pattern, normalize(phrase)))

    def to_english(self, pieces: list[str]) -> str | None:
        """The pieces as one English phrase. None if they have a word that the language lacks."""
        translated = []
        for piece in pieces:
            if (words := self._translate(self._trimmed(words_of(self._with_ranges(piece))))) is None:
                return None
            translated.append(" ".join(words))
        phrase = _apply(self._rules, " , ".join(filter(None, translated)))
        if self.code != ENGLISH:
            phrase = _NUMBERED_MONTH.sub(_month_name, _apply(_shared_rules("numbers"), phrase))
            phrase = _CLOCK_SUM.sub(_clock_sum, _apply(_shared_rules("times"), phrase))
            phrase = _apply(_shared_rules("wording"), phrase)
        return _apply(_shared_rules("all"), phrase)

    @cached_property
    def _rules(self) -> _Rules:
        return _compile(self._data["rules"])

    def _with_ranges(self, piece: str) -> str:
        """A hyphen only joins words, except in "Mon-Fri"."""

        def marked(pair: re.Match[str]) -> str:
            is_range = all(self._meanings.get((word,)) in WEEKDAYS for word in pair.groups())
            return f"{pair[1]} {_RANGE_MARK} {pair[2]}" if is_range else pair[0]

        return _HYPHENATED.sub(marked, normalize(piece))

    def _trimmed(self, words: _Words) -> _Words:
        while words and words[0] in self._edges:
            words = words[1:]
        while words and words[-1] in self._edges:
            words = words[:-1]
        return words

    def _translate(self, words: _Words) -> list[str] | None:
        """Look up the longest entry at each word in turn."""
        found, at = [], 0
        while at < len(words):
            sizes = range(min(self._longest, len(words) - at), 0, -1)
            size = next((n for n in sizes if words[at : at + n] in self._meanings), 0)
            meaning = self._meanings[words[at : at + size]] if size else self._unlisted(words[at])
            if meaning is None:
                return None
            found.append(meaning)
            at += size or 1
        return found

    def _unlisted(self, word: str) -> str | None:
        if word[0].isdigit():
            return word
        if self.code == ENGLISH:
            likely = [] if word in LEXICON else self._data["often_misspelled"].split()
            return next(iter(get_close_matches(word, likely, 1, _TYPO_SIMILARITY)), word)
        if self._data.get("joins_words"):
            for cut in range(_SHORTEST_COMPOUND_PART, len(word) - _SHORTEST_COMPOUND_PART + 1):
                parts = (word[:cut],), (word[cut:],)
                if all(part in self._meanings for part in parts):
                    return " ".join(self._meanings[part] for part in parts)
        return None


@cache
def languages() -> tuple[Language, ...]:
    return tuple(Language(code) for code in _CODES)


@cache
def _shared() -> dict[str, Any]:
    return table("times_shared")


def _meanings(data: dict[str, Any], *, english: bool) -> dict[_Words, str]:
    if english:
        meanings = SPELLINGS | {word: str(n) for word, n in NUMERALS.items()}
        meanings |= {f"twenty {word}": f"{20 + n}th" for word, n in ORDINALS.items() if n < 10}
        meanings["thirty first"] = "31st"
        meanings |= {word: _shared()["weekdays"].split()[n] for word, n in WEEKDAYS.items()}
        meanings |= {word: _MONTH_NAMES[str(n)] for word, n in MONTHS.items()}
        numbers = {n: [word] for word, n in NUMERALS.items()}
    else:
        meanings = {",": ",", "-": "-", ".": "."}
        numbers = dict(enumerate(_spellings(data["numbers"])))
        numbers |= {10 * n: forms for n, forms in enumerate(_spellings(data["tens"]), 2)}
        meanings |= {form: str(n) for n, forms in numbers.items() for form in forms}
        for kind in ("months", "weekdays"):
            named = zip(_shared()[kind].split(), _spellings(data.get(kind, "")), strict=False)
            meanings |= {form: name for name, forms in named for form in forms}
    for tens, ones, joint in product(range(20, 60, 10), range(1, 10), data["compound_numbers"]):
        for ten, one in product(numbers[tens], numbers[ones]):
            meanings[joint.format(ten=ten, one=one)] = str(tens + ones)
    for n, forms in enumerate(_spellings(data.get("ordinals", "")), 1):
        meanings |= {form + end: f"{n} ." for form in forms for end in data["ordinal_endings"]}
    meanings[_RANGE_MARK] = "to"
    for words in (_shared()["words"], data["words"]):
        meanings |= {entry: meaning for meaning, listed in words.items() for entry in sorted(entries(listed))}
    return {
        words_of(spelling) or (spelling,): meaning
        for entry, meaning in meanings.items()
        for spelling in {entry, entry.translate(_WITHOUT_UMLAUTS)}
    }


def _spellings(listed: str) -> list[list[str]]:
    return [entry.replace("_", " ").split("|") for entry in listed.split()]


@cache
def _shared_rules(stage: str) -> _Rules:
    return _compile(_shared()["rules"][stage])


def _compile(rules: list[list[str]]) -> _Rules:
    return [(re.compile(rf"(?<!\S)(?:{_expand(pattern)})(?!\S)"), result) for pattern, result in rules]


def _expand(pattern: str) -> str:
    return _MACRO.sub(lambda name: f"(?:{_expand(_shared()['macros'][name[1]])})", pattern)


def _apply(rules: _Rules, phrase: str) -> str:
    for pattern, result in rules:
        phrase = pattern.sub(result, " ".join(phrase.split()))
    return " ".join(phrase.split())


def _month_name(number: re.Match[str]) -> str:
    return _MONTH_NAMES[number[1]]


def _clock_sum(match: re.Match[str]) -> str:
    """The clock time that "8:00 MINUS 15" stands for. One that cannot be is left as it is, and not read."""
    hours, minutes, name, sign, more = match.groups()
    hour = int(hours) if hours else 12 if name == "noon" else 24
    if int(more) >= 60 or int(minutes or 0):
        return match[0]
    hour, minute = divmod(60 * hour + int(more) * (1 if sign == "PLUS" else -1), 60)
    if hours and int(hours) <= 1 and sign == "MINUS":
        hour = 12 if int(hours) else 23
    half = {11: " am", 12: " pm"}.get(hour, "") if name else ""
    return f"{hour}:{minute:02}{half}"
