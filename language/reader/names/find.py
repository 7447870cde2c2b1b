"""One pass over a message, stopping only at the words that could start a name."""

from functools import lru_cache

from nucleate.language.lexicon import EMPTY_WORDS, FUNCTION_WORDS
from nucleate.language.reader.names import lexicon
from nucleate.language.reader.names.keys import key_of
from nucleate.language.reader.names.listed import FIRST_WORDS, label_at, noun_at
from nucleate.language.reader.names.name import Name, NameMatch
from nucleate.language.reader.names.proper import LONGEST_NAME, NO_NAMES, proper_at, uncapitalised_at
from nucleate.language.text import Tokens, plain_text, tokenize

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
        word in _STARTS or (word != piece and word not in NO_NAMES and word not in EMPTY_WORDS)
        for piece, word in zip(*tokenize(chunk), strict=True)
    )


def _name_at(tokens: Tokens, at: int) -> NameMatch | None:
    word = tokens.lower[at]
    if word == '"':
        return _title_at(tokens, at)
    found = label_at(tokens, at) if word in lexicon.LABELS else None
    if not found and word != tokens.written[at] and word[0].isalpha():
        found = proper_at(tokens, at)
    if word in FIRST_WORDS and (noun := noun_at(tokens, at)) and (not found or noun.stop > found.stop):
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
