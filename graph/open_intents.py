"""Finding the open intent that some words are about."""

from collections.abc import Sequence

from nucleate.graph.nodes.intent import StoredIntent
from nucleate.graph.space import Index
from nucleate.language.encoder import Encoder
from nucleate.language.vectors import cosine
from nucleate.language.words import stem
from nucleate.schemas.nodes import LIVE_INTENTS


class OpenIntents(Index[StoredIntent]):
    """Open intents by the stems of their words."""

    of = StoredIntent

    def __init__(self) -> None:
        self.by_id: dict[str, StoredIntent] = {}
        self._by_stem: dict[str, dict[str, StoredIntent]] = {}

    def put(self, node: StoredIntent) -> None:
        if node.status not in LIVE_INTENTS:
            self.drop(node)
            return
        self.by_id[node.id] = node
        for word in node.words:
            self._by_stem.setdefault(stem(word), {})[node.id] = node

    def drop(self, node: StoredIntent) -> None:
        if self.by_id.pop(node.id, None):
            for word in node.words:
                self._by_stem[stem(word)].pop(node.id, None)

    def about(self, words: Sequence[str], encoder: Encoder, least_cosine: float) -> StoredIntent | None:
        """The closest of the intents that share a word, if it is close enough."""
        sharing = {key: each for word in words for key, each in self._by_stem.get(stem(word), {}).items()}
        vector = encoder.vector(encoder.terms(words))
        scored = [
            (cosine(vector, encoder.vector(encoder.terms(each.words))), key) for key, each in sharing.items()
        ]
        return sharing[max(scored)[1]] if scored and max(scored)[0] >= least_cosine else None
