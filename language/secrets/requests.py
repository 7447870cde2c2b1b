"""Whether a text asks for a secret, and for which."""

from typing import NamedTuple

from nucleate.language.lexicon import EMPTY_WORDS, root_of
from nucleate.language.secrets.patterns import NAME, PATTERNS, WORDS, before, secret_names_in
from nucleate.language.text import lower_aligned, split_words

KINDS = tuple(NAME.groupindex)
REQUEST_CHARACTERS = 300
BARE_REQUEST_WORDS = 3


class SecretQuery(NamedTuple):
    """What a query says of the secret that it looks for."""

    kinds: set[str]
    about: set[str]
    """The roots of the words that say which: "bank" in "my bank password"."""

    is_plain: bool
    """Whether it clearly means a secret. "Key" alone may mean a door key, unless the query asks for it."""


def requested_kind(text: str) -> str | None:
    """The kind of secret that a message ends by asking for, or announcing: "what's the wifi password?"."""
    lower = lower_aligned(text[-REQUEST_CHARACTERS:]).rstrip()
    for name in secret_names_in(lower):
        is_bare = lower.endswith(("?", ":")) and len(lower.split()) <= BARE_REQUEST_WORDS
        if PATTERNS["request_end"].match(lower, name.end()) and (
            is_bare or before("request", lower, name.start())
        ):
            return name.lastgroup
    return None


def parse_secret_query(query: str) -> SecretQuery:
    lower = lower_aligned(query)
    names, words = secret_names_in(lower), split_words(lower)
    spaced = f" {' '.join(words)} "
    others = {(kind, word) for kind in KINDS for word in WORDS[kind] if f" {word} " in spaced}
    named = {(str(name.lastgroup), name[0]) for name in names} | others
    # Of "alarm code", only "code" is said of any secret.
    general = [*(word for _, word in others), *(name[0].split(" ")[-1] for name in names)]
    naming = WORDS["asking"] | {*KINDS, *split_words(" ".join(general))}
    is_bare = set(words) <= naming | {"my", "our"}
    return SecretQuery(
        {kind for kind, _ in named},
        {
            root_of(word.removesuffix("'s"))
            for word in words
            if word not in EMPTY_WORDS and word not in naming
        },
        is_bare or bool(requested_kind(query)) or any(word not in WORDS["ambiguous"] for _, word in named),
    )
