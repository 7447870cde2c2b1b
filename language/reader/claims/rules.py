"""The rules of `data/claims.toml` by their phrases, and the words without which none can apply."""

from collections import defaultdict
from typing import NamedTuple

from nucleate.language.lexicon import NUMERALS, entries
from nucleate.language.reader.claims.attributes import PUTS
from nucleate.language.reader.claims.birthdays import OLDEST
from nucleate.language.reader.claims.lexicon import ADVERBS, CLAIMS, FAVOURITE, NOUNS, RELATIONS
from nucleate.language.reader.claims.objects import READERS, Reader
from nucleate.language.reader.claims.phrase_cues import BE, HAVE, add_phrases
from nucleate.language.reader.cues import Cues
from nucleate.language.reader.names.lexicon import PLACE_LABELS


class ClaimRule(NamedTuple):
    predicate: str
    read: Reader
    ended: bool
    denied: str
    needs: frozenset[str]
    bare: bool
    things: bool
    then: dict[str, str]


def _by_phrase() -> dict[str, list[ClaimRule]]:
    rules = defaultdict(list)
    for row in CLAIMS["rules"]:
        rule = ClaimRule(
            row["predicate"],
            READERS[row["object"]],
            row.get("ended", False),
            row.get("denied", ""),
            entries(row.get("needs", "")),
            row.get("bare", False),
            row.get("things", False),
            row.get("then", {}),
        )
        for phrase in entries(row["says"]):
            rules[phrase].append(rule)
    return dict(rules)


RULES = _by_phrase()

CUES = Cues()
add_phrases(CUES, RULES)
CUES.add(NOUNS["occupations"], after=("a", "an"), within=4)
CUES.add(NOUNS["kin"] | NOUNS["pets"] | NOUNS["vehicles"] | NOUNS["belongings"], after=HAVE, within=5)
CUES.add(NOUNS["spots"] | PLACE_LABELS, after=(BE - {"m", "am", "be"}) | PUTS, within=7)
CUES.add([*RELATIONS, *FAVOURITE, "name", "birthday"], after=("my", "our", "s"), within=2)
CUES.add([*NUMERALS.keys() - {"one"}, *map(str, range(1, OLDEST + 1))], after=BE | {"now"})
CUES.add([*NOUNS["diets"], "allergy", "intolerance", "intolerant"])
CUES.add(NOUNS["schools"], after=("go", "goes"), within=5)
CUES.add(["from", "into"], after=BE | ADVERBS)
