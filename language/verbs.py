"""The verbs that tasks are made of, in any of their forms."""

import re
from functools import lru_cache

from nucleate.language.wordlists import word_list
from nucleate.language.words import stem

_FORMS = [entry.split("/") for entry in word_list("verbs")]
_IRREGULAR = {form: base for base, *past in _FORMS for form in past}
VERBS = frozenset(base for base, *_ in _FORMS)
UNCHANGED_IN_THE_PAST = frozenset(("put", "cut", "set", "reset", "let", "read", "proofread"))
_BY_STEM = {stem(base): base for base in sorted(VERBS)}


def base_of(word: str) -> str | None:
    """The verb that a lower-case word is the past or the -ing form of."""
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    return _BY_STEM.get(stem(word)) if word.endswith(("ed", "ing")) and word not in VERBS else None


def past_of(verb: str) -> str:
    if irregular := next((past for base, *past in _FORMS if base == verb and past), None):
        return irregular[0]
    if verb in UNCHANGED_IN_THE_PAST:
        return verb
    if re.search(r"[^aeiou]y$", verb):
        return f"{verb[:-1]}ied"
    doubled = re.fullmatch(r"[^aeiou]*[aeiou][^aeiouwxy]|submit|cancel", verb)
    return verb.removesuffix("e") + (verb[-1] if doubled else "") + "ed"


@lru_cache(maxsize=1 << 16)
def root_of(word: str) -> str:
    """What words are matched by: "sent" and "sending" both give "send"."""
    return stem(_IRREGULAR.get(word, word))
