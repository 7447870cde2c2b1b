"""Read plain statements about people and things: lasting facts, and passing states.

`sentences` keeps what is asserted; `clauses` finds each subject and its verb; a rule of
`data/claims.toml` names the predicate, and one of the `objects` readers must accept what follows.
"""

from nucleate.language.reader.claims.claim import EXCLUSIVE, OPPOSITES, PREDICATES, SPEAKER, Claim
from nucleate.language.reader.claims.find import claims_in
from nucleate.language.reader.claims.states import StateClaim, states_in

__all__ = ["EXCLUSIVE", "OPPOSITES", "PREDICATES", "SPEAKER", "Claim", "StateClaim", "claims_in", "states_in"]
