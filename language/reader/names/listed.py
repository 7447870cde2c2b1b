"""Names that need no capital: labels such as "plot nine", and the nouns in the lists."""

from nucleate.language.lexicon import EMPTY_WORDS, FUNCTION_WORDS, NUMERALS
from nucleate.language.reader.names import lexicon
from nucleate.language.reader.names.keys import key_of
from nucleate.language.reader.names.lexicon import ANYWHERE, ARTICLES, DETERMINED, OWNERS
from nucleate.language.reader.names.name import Kind, Name, NameMatch
from nucleate.language.text import Tokens

_OPENS_A_PHRASE = frozenset(entry.split()[0] for entry in (*ANYWHERE, *DETERMINED) if " " in entry)
FIRST_WORDS = _OPENS_A_PHRASE.union(ANYWHERE, DETERMINED, lexicon.PASTIMES)


def label_at(tokens: Tokens, at: int) -> NameMatch | None:
    """A noun and the number that picks out one of its kind."""
    lower = tokens.lower
    noun, number = lower[at], at + 1
    if lower[number] in ("#", "number", "no"):
        number += 2 if lower[number + 1] == "." else 1
    word, stop = lower[number], number + 1
    if not _is_number(word):
        return None
    if NUMERALS.get(word, 0) >= 20 and NUMERALS.get(lower[stop], 10) < 10:
        stop += 1
    after = lower[stop]
    if after in lexicon.MEASURES or lower[at - 1] in ("a", "an"):
        return None
    may_count = word == "one" or (noun in lexicon.DOUBTFUL_LABELS and number == at + 1 and len(word) < 3)
    if (may_count or word in NUMERALS) and lower[at - 1] in (*OWNERS, "this", "that", "i", "we"):
        return None
    if may_count and after.isalpha() and after not in FUNCTION_WORDS:
        return None
    text = tokens.text(at, stop)
    return NameMatch(Name(text, key_of(text), "place" if noun in lexicon.PLACE_LABELS else None, True), stop)


def _is_number(word: str) -> bool:
    """Whether it reads like "9", "nine", "4b" or "BA117", and not like "9am", "2nd" or "9:30"."""
    if word.isalpha():
        return word in NUMERALS
    digits = word.removesuffix("'s").lstrip("abcdefghijklmnopqrstuvwxyz").removeprefix("-")
    if digits.endswith(tuple("abcdef")):
        digits = digits[:-1]
    return digits.replace(".", "").isdigit() or word.partition("-")[2] in NUMERALS


def noun_at(tokens: Tokens, at: int) -> NameMatch | None:
    """A listed interest, place, event or project."""
    lower = tokens.lower
    for stop in (at + 3, at + 2, at + 1) if lower[at] in _OPENS_A_PHRASE else (at + 1,):
        phrase = " ".join(lower[at:stop])
        kind: Kind | None = ANYWHERE.get(phrase)
        sure = True
        if not kind and phrase in DETERMINED:
            kind, sure = _determined(lower, at, stop, phrase)
        elif not kind and phrase in lexicon.PASTIMES and _is_pastime(lower, at):
            kind = "interest"
        if kind:
            return NameMatch(Name(tokens.text(at, stop), key_of(phrase), kind, sure), stop)
    return None


def _determined(lower: list[str], at: int, stop: int, phrase: str) -> tuple[Kind | None, bool]:
    """The noun's kind if one particular such thing is meant, and whether the wording leaves no doubt."""
    kind, before, after = DETERMINED[phrase], lower[at - 1], lower[stop]
    if kind == "place" and after.isalpha() and after not in EMPTY_WORDS and not after.endswith(("s", "ed")):
        return None, False
    if before.isalpha() and before not in FUNCTION_WORDS and lower[at - 2] in ARTICLES:
        before = lower[at - 2]
    if before in OWNERS or (before.endswith("'s") and before not in FUNCTION_WORDS):
        return kind, True
    if phrase in lexicon.BARE_PLACES and before in ("at", "to", "from"):
        return kind, True
    return (kind if kind != "place" and before in ARTICLES else None), False


def _is_pastime(lower: list[str], at: int) -> bool:
    before, after = lower[at - 1], lower[at + 1]
    if after in lexicon.AFTER_PASTIME:
        return before not in ARTICLES | {"this", "that"} or after not in ("is", "has")
    takes_object = after in ARTICLES or after in ("out", "up", "it", "that", "this", "late", "into")
    return (before in lexicon.BEFORE_PASTIME or lower[at - 2 : at] == ["took", "up"]) and not takes_object
