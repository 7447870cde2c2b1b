"""Find the names in a message in one pass, stopping only at the words that could start one."""

from functools import lru_cache

from nucleate.language.lexicon import EMPTY_WORDS, FUNCTION_WORDS, NUMERALS
from nucleate.language.reader.names import lexicon
from nucleate.language.reader.names.keys import Name, NameMatch, key_of
from nucleate.language.reader.names.lexicon import ANYWHERE, ARTICLES, DETERMINED, OWNERS, Kind
from nucleate.language.reader.names.proper import LONGEST_NAME, NO_NAMES, proper_at, uncapitalised_at
from nucleate.language.text import Tokens, plain_text, tokenize

_PHRASE_STARTS = frozenset(entry.split()[0] for entry in (*ANYWHERE, *DETERMINED) if " " in entry)
FIRST_WORDS = _PHRASE_STARTS.union(ANYWHERE, DETERMINED, lexicon.PASTIMES)

_PERSONAL = lexicon.GIVEN_NAMES.union(
    (f"{name}'s" for name in lexicon.GIVEN_NAMES), ("dr", "mr", "mrs", "prof", "named", "called", "project")
)
_STARTS = FIRST_WORDS | lexicon.LABELS | _PERSONAL | {'"'}


def names_in(text: str) -> list[Name]:
    """What a message names, each once, in order. Someone who is only spoken to is not named."""
    text = plain_text(text)
    if not any(map(_may_name, text.split())):
        return []
    tokens = tokenize(text)
    written = tokens.written
    starts = [
        at
        for at, word in enumerate(tokens.lower)
        if word in _STARTS or (word not in NO_NAMES and word != written[at])
    ]
    names: dict[str, Name] = {}
    stop = 0
    for at in starts:
        if at >= stop and (found := _name_at(tokens, at)):
            name, stop = found
            if name and name.key:
                known = names.setdefault(name.key, name)
                if known is not name:
                    names[name.key] = known._replace(
                        kind=known.kind or name.kind, sure=known.sure or name.sure
                    )
    return list(names.values())


@lru_cache(maxsize=1 << 13)
def _may_name(chunk: str) -> bool:
    """Whether what stands between two spaces could be part of a name."""
    return any(
        word in _STARTS or (word != token and word not in NO_NAMES and word not in EMPTY_WORDS)
        for token, word in zip(*tokenize(chunk), strict=True)
    )


def _name_at(tokens: Tokens, at: int) -> NameMatch | None:
    word = tokens.lower[at]
    if word == '"':
        return _title_at(tokens, at)
    found = _label_at(tokens, at) if word in lexicon.LABELS else None
    if not found and word != tokens.written[at] and word[0].isalpha():
        found = proper_at(tokens, at)
    if word in FIRST_WORDS and (noun := _noun_at(tokens, at)) and (not found or noun.stop > found.stop):
        return noun
    return found or (uncapitalised_at(tokens, at) if word in _PERSONAL else None)


def _title_at(tokens: Tokens, at: int) -> NameMatch | None:
    """A few words in quotes, capitalised as a title is and as speech is not."""
    reach = tokens.written[at + 1 : at + LONGEST_NAME + 3]
    if '"' not in reach:
        return None
    length = reach.index('"')
    words = [word for word in reach[:length] if word[0].isalnum()]
    if not words or not words[0][0].isupper() or any(mark in reach[: length - 1] for mark in ".!?\n"):
        return None
    if any(word.islower() and word not in FUNCTION_WORDS for word in words) or words[-1].islower():
        return None
    if all(word.lower() in EMPTY_WORDS for word in words):
        return None
    text = " ".join(words)
    return NameMatch(Name(text, key_of(text), None, True), at + length + 2)


def _label_at(tokens: Tokens, at: int) -> NameMatch | None:
    """A noun and the number that picks out one of its kind: "plot nine"."""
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


def _noun_at(tokens: Tokens, at: int) -> NameMatch | None:
    """A listed interest, place, event or project."""
    lower = tokens.lower
    for stop in (at + 3, at + 2, at + 1) if lower[at] in _PHRASE_STARTS else (at + 1,):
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
