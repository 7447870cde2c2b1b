"""The word lists of the claim rules, and the cues that follow from a rule's phrases."""

from collections.abc import Iterable

from nucleate.language.lexicon import by_entry, entries, table
from nucleate.language.reader.cues import Cues

CLAIMS = table("claims")
_STATEMENTS = table("statements")
_LISTS = {name: entries(listed) for name, listed in _STATEMENTS["lists"].items()}

ADVERBS = _LISTS["adverbs"]
DOUBTS = _LISTS["doubts"]
FUTURE = _LISTS["future"]
OPENERS = _LISTS["openers"]
PREPOSITIONS = _LISTS["prepositions"]
PRONOUNS = _LISTS["pronouns"]
QUESTION_WORDS = _LISTS["question_words"]
RETRACTIONS = _LISTS["retractions"]
SETTINGS = _LISTS["settings"]
STOPS = _LISTS["stops"]

CONTRACTIONS: dict[str, list[str]] = {
    short: full.split() for short, full in _STATEMENTS["contractions"].items()
}
FORMS: dict[str, str] = by_entry(_STATEMENTS["forms"])

SINGULARS = {kind: entries(listed) for kind, listed in table("objects").items()}
NOUNS = {
    kind: nouns.union(f"{noun[:-1]}ies" if noun.endswith(("py", "ny")) else f"{noun}s" for noun in nouns)
    for kind, nouns in SINGULARS.items()
}
FAVOURITE = frozenset(("favourite", "favorite", "fave", "fav"))

BE = entries("be am is are been m s re im isn aren")
HAVE = entries("have has ve s ive got")

_TOO_COMMON = (
    entries("be have got go went was can not a my the top next back")
    | (PREPOSITIONS - {"like"})
    | {"as", "behind"}
)
_BEFORE_A_VERB = ADVERBS | entries("i we and but not t dont doesnt longer to")
_BASES = frozenset(FORMS.values())
_AMONG_VERBS = ADVERBS | entries("t not cant cannot longer")

SPEAKER = "I"


def _by_synonym(synonyms: dict[str, str]) -> dict[str, str]:
    return {word: name for name, others in synonyms.items() for word in (name, *others.split())}


RELATIONS = _by_synonym(CLAIMS["relations"]["one"] | CLAIMS["relations"]["many"])
FAVOURITES = _by_synonym(CLAIMS["favourites"])


def add_phrases(cues: Cues, phrases: Iterable[str]) -> None:
    """Add each phrase's last uncommon word as a cue. A phrase that has none must be cued by its objects."""
    for phrase in phrases:
        words = phrase.split()
        at = max((at for at, word in enumerate(words) if word not in _TOO_COMMON), default=None)
        if at is None:
            continue
        word = words[at]
        if at > 0:
            cues.add(_forms_of(word), after=_AMONG_VERBS | _forms_of(words[at - 1]))
        elif len(words) > 1:
            cues.add(f"{form} {second}" for form in _forms_of(word) for second in _forms_of(words[1]))
        else:
            cues.add([word], after=_BEFORE_A_VERB if word in _BASES else ())
            cues.add(_forms_of(word) - {word})


def _forms_of(word: str) -> frozenset[str]:
    listed = frozenset(form for form, base in FORMS.items() if base == word)
    return {"be": BE, "have": HAVE}.get(word, listed | {word})
