"""The cues that follow from a table's phrases."""

from collections.abc import Iterable

from nucleate.language.lexicon import entries
from nucleate.language.reader.claims.lexicon import ADVERBS, FORMS, PREPOSITIONS
from nucleate.language.reader.cues import Cues

BE = entries("be am is are been m s re im isn aren")
HAVE = entries("have has ve s ive got")

_WEAK = (
    entries("be have got go went was can not a my the top next back")
    | (PREPOSITIONS - {"like"})
    | {"as", "behind"}
)
_BEFORE_A_VERB = ADVERBS | entries("i we and but not t dont doesnt longer to")
_BASES = frozenset(FORMS.values())
_AMONG_VERBS = ADVERBS | entries("t not cant cannot longer")


def add_phrases(cues: Cues, phrases: Iterable[str]) -> None:
    """Cue each phrase by its last telling word. One that has none must be cued by its objects."""
    for phrase in phrases:
        words = phrase.split()
        at = max((at for at, word in enumerate(words) if word not in _WEAK), default=None)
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
