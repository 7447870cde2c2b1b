"""The words of `data/statements.toml` and `data/objects.toml`, and the relations of `data/claims.toml`."""

from nucleate.language.lexicon import entries, table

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
FORMS: dict[str, str] = {form: base for base, forms in _STATEMENTS["forms"].items() for form in forms.split()}

SINGULARS = {kind: entries(listed) for kind, listed in table("objects").items()}
NOUNS = {
    kind: nouns.union(f"{noun[:-1]}ies" if noun.endswith(("py", "ny")) else f"{noun}s" for noun in nouns)
    for kind, nouns in SINGULARS.items()
}


def _by_synonym(synonyms: dict[str, str]) -> dict[str, str]:
    return {word: name for name, others in synonyms.items() for word in (name, *others.split())}


RELATIONS = _by_synonym(CLAIMS["relations"]["one"] | CLAIMS["relations"]["many"])
FAVOURITES = _by_synonym(CLAIMS["favourites"])
FAVOURITE = frozenset(("favourite", "favorite", "fave", "fav"))
