"""The default encoder: all-MiniLM-L6-v2's table of word pieces, without the transformer above it."""

from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from nucleate.language.encoder import Encoder
from nucleate.language.lexical import hashed_meaning
from nucleate.language.vectors import Vector, direction_of

FIRST_WORD_PIECE = 1996
"""The vocabulary lists single characters first, and from here on words, commonest first."""

HALF_WEIGHT_RANK = 900
"""Weight is a / (a + frequency) with a = 1e-4. By Zipf's law that is one half at about this rank."""

LETTER_WEIGHT = 0.2


class MiniLMEncoder(Encoder):
    name = "minilm"

    def __init__(self, table: NDArray[np.int8], tokenizer: str) -> None:
        super().__init__()
        self.fingerprint = f"minilm:{blake2b(table.data, digest_size=6).hexdigest()}"
        self.table = table
        self.tokenizer = Tokenizer.from_str(tokenizer)
        self.tokenizer.no_padding()

    def _meaning(self, word: str) -> tuple[float, Vector]:
        if word[:1].isdigit() or not (pieces := self._pieces(word)):
            return hashed_meaning(word)
        if len(pieces) > 1:
            return 1.0, direction_of(np.add.reduce(self.table[pieces], dtype=np.int32))
        rank = pieces[0] - FIRST_WORD_PIECE + 1
        weight = rank / (rank + HALF_WEIGHT_RANK) if rank > 0 else LETTER_WEIGHT
        return weight, direction_of(self.table[pieces[0]])

    def _pieces(self, word: str) -> list[int]:
        """Empty for other scripts: the table knows them letter by letter, so their words look alike."""
        if word.isascii() and word.isalpha() and (whole := self.tokenizer.token_to_id(word)) is not None:
            return [whole]
        encoded = self.tokenizer.encode(word, add_special_tokens=False)
        spelled = "".join(encoded.tokens)
        return list(encoded.ids) if spelled.isascii() and "[UNK]" not in spelled else []
