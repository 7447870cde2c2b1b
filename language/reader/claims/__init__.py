"""Read plain statements about people and things: lasting facts, and passing states.

`clauses` keeps what is asserted, and finds each subject and its verbs. A rule of `data/claims.toml`
names the predicate, and one of the `objects` readers must accept what follows.
"""

from nucleate.language.reader.claims.find import EXCLUSIVE, OPPOSITES, Claim, claims_in
from nucleate.language.reader.claims.lexicon import SPEAKER
from nucleate.language.reader.claims.states import StateClaim, states_in

__all__ = ["EXCLUSIVE", "OPPOSITES", "SPEAKER", "Claim", "StateClaim", "claims_in", "states_in"]
