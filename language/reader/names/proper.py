"""Names that show by their capitals, or by being someone's given name."""

from nucleate.language.lexicon import EMPTY_WORDS, FUNCTION_WORDS, VERBS
from nucleate.language.reader.names import lexicon
from nucleate.language.reader.names.keys import Name, NameMatch, key_of
from nucleate.language.reader.names.lexicon import (
    ANYWHERE,
    GIVEN_NAMES,
    HEADS,
    HONORIFICS,
    NEVER,
    Kind,
    is_common,
)
from nucleate.language.text import Tokens

LONGEST_NAME = 7
"""In tokens. A longer run of capitals is a heading."""

NO_NAMES = NEVER | FUNCTION_WORDS | lexicon.GREETINGS
_LEADERS = HONORIFICS | lexicon.PROJECT_WORDS | {"lake", "mount", "port", "new", "north", "south", "west"}
_LEADS_TO_A_PERSON = FUNCTION_WORDS.union(
    VERBS, HONORIFICS, lexicon.ROLES, lexicon.BEFORE, lexicon.BEFORE_PASTIME, lexicon.AFTER, ("saw", "know")
) - {"think"}
_INSIDE_A_SENTENCE = frozenset(",&/(@+")
_VERBS_TOO = frozenset(("miss", "judge", "coach", "nurse"))
_AUXILIARIES = frozenset(("is", "was", "has", "had", "will", "can", "can't", "isn't", "just", "got", "needs"))
_OPENS_A_REMARK = frozenset(("i", "i'm", "im", "i've", "how", "how's", "what", "what's", "hope", "that's"))


def proper_at(tokens: Tokens, at: int) -> NameMatch | None:
    """The run of capitalised words that starts here, if it names something."""
    written, lower = tokens
    first, opening = lower[at], _opens_sentence(tokens.lower, at)
    if opening and first not in _LEADERS and first not in lexicon.PARENTS and is_common(first):
        return None
    stop = _end_of_run(tokens, at)
    if stop - at > LONGEST_NAME or _is_emphasis(tokens, at, stop):
        return None
    if _is_addressed(tokens, at, stop):
        return NameMatch(None, stop)
    text = tokens.text(at, stop)
    key = key_of(text)
    kind = _kind_by_form(tokens, at, stop, key) or _kind_by_neighbours(lower, at, stop)
    if stop == at + 1:
        if key in lexicon.DETERMINED or (is_common(first) and not _is_used_as_name(tokens, at, kind)):
            return None
        subject = lower[stop] in _AUXILIARIES or first.endswith("'s") or written[at][1:] != first[1:]
        if opening and not kind and not subject:
            return None
    return NameMatch(Name(text, key, kind, not opening or stop > at + 1 or key in ANYWHERE), stop)


def uncapitalised_at(tokens: Tokens, at: int) -> NameMatch | None:
    """A person or project in lower case: "priya", "dr okafor", "my cat named miso"."""
    lower = tokens.lower
    word, start, stop = lower[at], at, at + 1
    kind: Kind = "project" if word == "project" else "person"
    if word.removesuffix("'s") not in GIVEN_NAMES:
        named = at + 2 if lower[stop] == "." and word in lexicon.ABBREVIATIONS else stop
        name = lower[named]
        if tokens.written[named] != name or not name.removesuffix("'s").isalpha():
            return None
        if name in NEVER or is_common(name) or (word == "project" and lower[at - 1] in lexicon.ARTICLES):
            return None
        if word in ("named", "called") and lower[at - 1] not in lexicon.ROLES:
            return None
        start, stop = (named if word in ("named", "called") else at), named + 1
    if _is_addressed(tokens, start, stop):
        return NameMatch(None, stop)
    text = tokens.text(start, stop)
    return NameMatch(Name(text, key_of(text), kind, False), stop)


def _opens_sentence(lower: list[str], at: int) -> bool:
    before = lower[at - 1]
    if before == ".":
        return lower[at - 2] not in lexicon.ABBREVIATIONS
    return not before[0].isalnum() and before not in _INSIDE_A_SENTENCE


def _end_of_run(tokens: Tokens, at: int) -> int:
    written, lower = tokens
    stop = at + 1
    while stop - at <= LONGEST_NAME:
        last, following = lower[stop - 1], stop
        if last.endswith("'s") and lower[stop] not in HEADS:
            break
        if lower[stop] == "." and (last in lexicon.ABBREVIATIONS or (len(last) == 1 and last.isalpha())):
            following += 1
        elif lower[stop] in lexicon.PARTICLES and not (last in GIVEN_NAMES and lower[stop] in ("of", "&")):
            following += 2 if lower[stop + 1] in ("the", "der", "den", "la") else 1
        if not written[following][0].isupper() or lower[following] in NO_NAMES:
            break
        stop = following + 1
    return stop


def _is_emphasis(tokens: Tokens, at: int, stop: int) -> bool:
    """Whether it is shouted, rather than an acronym."""
    word = tokens.written[at]
    if not word.isupper() or tokens.lower[at] in GIVEN_NAMES or (len(word) == 1 and stop > at + 1):
        return False
    shouting = any(len(near) > 1 and near.isupper() for near in tokens.written[at - 1 : at + 2 : 2])
    return shouting or not 1 < len(word) < 6 or is_common(tokens.lower[at])


def _is_used_as_name(tokens: Tokens, at: int, kind: Kind | None) -> bool:
    """Whether an everyday word stands where only a name can: "my dog Rocky", "in Reading"."""
    word, before = tokens.lower[at], tokens.lower[at - 1]
    if word.removesuffix("'s") in lexicon.PARENTS:
        return before not in lexicon.ARTICLES
    if word in EMPTY_WORDS or _opens_sentence(tokens.lower, at):
        return False
    return kind is not None or before in ("at", "for", "from", "with", "named", "called")


def _is_addressed(tokens: Tokens, at: int, stop: int) -> bool:
    lower = tokens.lower
    before, after = lower[at - 1], lower[stop]
    if stop - at > 2 or lower[stop - 1].endswith("'s") or " ".join(lower[at:stop]) in ANYWHERE:
        return False
    pause = not after[0].isalnum()
    if before in lexicon.GREETINGS or f"{lower[at - 2]} {before}" in lexicon.ADDRESSES:
        return pause or not (after in _AUXILIARIES or after in lexicon.AFTER or after == "and")
    if before == ",":
        return (pause or after in _OPENS_A_REMARK) and not _is_listed_or_introduced(tokens, at, stop)
    if _opens_sentence(tokens.lower, at):
        return after in ("!", ":") or (after == "," and not _is_listed_or_introduced(tokens, at, stop))
    # A given name that trails a finished remark: "that is kind Ana!"
    if stop > at + 1 or lower[at] not in GIVEN_NAMES:
        return False
    if before in lexicon.LAST_WORDS:
        return pause or after in _OPENS_A_REMARK
    return after in (".", "!", "?") and not _takes_a_person(before)


def _takes_a_person(word: str) -> bool:
    return word in _LEADS_TO_A_PERSON or not word.isalpha() or word.endswith(("ed", "ing"))


def _is_listed_or_introduced(tokens: Tokens, at: int, stop: int) -> bool:
    """Whether the commas are those of "Ana, Bo and Cy" or of "my sister, Ana"."""
    written, lower = tokens
    if lower[at - 1] == "," and lower[at - 2] in lexicon.ROLES:
        return True
    if lower[stop] == "," and lower[stop + 1] in ("my", "our"):
        return lower[stop + 2] in lexicon.ROLES
    if lower[stop] == "," and written[stop + 1][0].isupper() and lower[stop + 1] not in NO_NAMES:
        return not is_common(lower[stop + 1])
    follows_name = lower[at - 1] == "," and written[at - 2][0].isupper() and not is_common(lower[at - 2])
    return follows_name and not _opens_sentence(tokens.lower, at - 2) and lower[at] not in GIVEN_NAMES


def _kind_by_form(tokens: Tokens, at: int, stop: int, key: str) -> Kind | None:
    first, last = tokens.lower[at].removesuffix("'s"), tokens.lower[stop - 1]
    if key in ANYWHERE:
        return ANYWHERE[key]
    if stop > at + 1:
        if first in lexicon.PROJECT_WORDS or last in lexicon.PROJECT_WORDS:
            return "project"
        if first in HONORIFICS and tokens.lower[at + 1] != "of":
            return "person"
        if kind := HEADS.get(last) or HEADS.get(first):
            return kind
    return "person" if first in GIVEN_NAMES or first in lexicon.PARENTS else None


def _kind_by_neighbours(lower: list[str], at: int, stop: int) -> Kind | None:
    before = lower[at - 1]
    introduced = lower[at - 2] if before in (",", "named", "called") else before
    if introduced in lexicon.ROLES or (before in HONORIFICS and before not in _VERBS_TOO):
        return "person"
    if before in lexicon.PROJECT_WORDS:
        return "project"
    kind = lexicon.BEFORE.get(f"{lower[at - 2]} {before}") or lexicon.BEFORE.get(before)
    if kind == "place" and (lower[stop - 1].endswith("'s") or lower[at - 2] == "interested"):
        return None
    return kind or lexicon.AFTER.get(lower[stop]) or lexicon.AFTER.get(f"{lower[stop]} {lower[stop + 1]}")
