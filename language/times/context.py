"""Read the words around a match: whether its guard lets it pass, and what role the time has."""

import re

from nucleate.language.times.guards import MOVES
from nucleate.language.times.matcher import PatternMatch
from nucleate.language.times.model import Role
from nucleate.language.times.tokens import TaggedTokens
from nucleate.language.times.words import LISTS, MERIDIEM_HINTS, ROLES

_NEARBY_WORDS = 7
_BLOCKER_WORDS = 4
_STOPS = frozenset(["", "\n", *'.,;:!?)]("*-'])
_TIME_TAGS = frozenset({"DAYS", "ANY_WEEKDAY", "WEEKDAYS", "MONTH", "ZONE", "EVERY", "YEAR", "PART"})
_JOINED_BEFORE = re.compile(r"(?:[\w$£€#=\\]|\d[-.:,/]|\w[_.])\Z")
_JOINED_AFTER = re.compile(r"[\w°$£€=]|\ ?%|[.:/-]\d|,\d{3}\b|\.[a-z]{2,4}\b|@\w")


def is_ruled_out(tokens: TaggedTokens, match: PatternMatch) -> bool:
    """Whether a word near the match shows that it is not a time."""
    guard, words = match.guard, tokens.words
    if words[match.first - 1] in guard.never_after or words[match.stop] in guard.never_before:
        return True
    if guard.only_after and words[match.first - 1] not in guard.only_after:
        return True
    if guard.blockers:
        reach = _NEARBY_WORDS if guard.blockers >= MOVES else _BLOCKER_WORDS
        if not guard.blockers.isdisjoint(tokens.before(match.first, reach)):
            return True
    return guard.ending != "any" and not _may_end(tokens, match.stop, guard.ending)


def _may_end(tokens: TaggedTokens, at: int, ending: str) -> bool:
    word = tokens.words[at]
    if word in _STOPS or not word[0].isalnum():
        return word != "'s" or ending != "stop"
    if ending == "stop":
        return False
    if word in LISTS["closers"] or not _TIME_TAGS.isdisjoint(tokens.tags[at]):
        return True
    if word[0].isdigit():
        return "HOUR" in tokens.tags[at]
    plural = word.endswith("s") and not word.endswith(("ss", "us"))
    return ending == "uncounted" and not (
        plural or word in LISTS["counted"] or tokens.words[at + 1] in LISTS["streets"]
    )


def is_confirmed_by_words(tokens: TaggedTokens, match: PatternMatch) -> bool:
    """Whether the match needs no confirming, or a word beside it confirms it."""
    guard, words, at = match.guard, tokens.words, match.first
    if not (guard.leads or guard.trails or guard.after_slots or guard.before_slots):
        return True
    if words[at - 1] in guard.leads or words[match.stop] in guard.trails:
        return True
    if "at" in guard.leads and _stands_for_at(tokens, at):
        return True
    if guard.capital and tokens.text[slice(*tokens.span(at, at + 1))].istitle():
        return words[at - 1] not in _STOPS or words[match.stop] in _STOPS
    return False


def _stands_for_at(tokens: TaggedTokens, at: int) -> bool:
    lead = tokens.words[at - 1]
    if lead in ("around", "about", "like"):
        return tokens.words[at - 2] in LISTS["arrivals"]
    return lead == "to" and is_moved(tokens, at)


def is_moved(tokens: TaggedTokens, at: int) -> bool:
    """Whether something is being rescheduled: in "move it from Monday to Friday" the days are not a range."""
    return not MOVES.isdisjoint(tokens.before(at, _NEARBY_WORDS))


def starts_at_boundary(tokens: TaggedTokens, first: int) -> bool:
    """False inside a longer word, number, price or file name."""
    start = tokens.sources[first].start()
    if start == 0 or tokens.text[start - 1] == " ":
        return True
    if tokens.words[first - 1] == "-" and not tokens.words[first].isdigit():
        return True
    return not _JOINED_BEFORE.search(tokens.text[max(start - 2, 0) : start])


def ends_at_boundary(tokens: TaggedTokens, stop: int) -> bool:
    if not tokens.words[stop - 1][-1].isdigit():
        end = tokens.sources[stop - 1].end()
        return not tokens.text[end : end + 1].isalnum() and tokens.words[stop] != "_"
    return not _JOINED_AFTER.match(tokens.text, tokens.sources[stop - 1].end())


def role_of(tokens: TaggedTokens, first: int, stop: int) -> Role:
    words = tokens.words
    if words[stop : stop + 3] == ["at", "the", "latest"] or words[stop] == "latest":
        return "by"
    leads = [word for word in tokens.before(first, 5) if word not in LISTS["hedges"]]
    if leads[:3] in (["than", "later", "no"], ["than", "later", "not"]):
        return "by"
    if leads[:2] in (["before", "not"], ["of", "as"]) or leads[:3] == ["than", "earlier", "no"]:
        return "from"
    return ROLES.get(leads[0], "at") if leads else "at"


def meridiem_hint(tokens: TaggedTokens, first: int, stop: int) -> str | None:
    following = tokens.words[stop + 1 : stop + 2] if tokens.words[stop] == "for" else []
    for word in following + tokens.before(first, _NEARBY_WORDS):
        if word in MERIDIEM_HINTS:
            return MERIDIEM_HINTS[word]
    return None
