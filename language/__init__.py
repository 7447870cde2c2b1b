"""Reading text: sentences and tokens, vectors, times, acts, names, claims, stances and secrets."""

from nucleate.language.embedding.encoder import EncoderError
from nucleate.language.times import TimeMention, find_times

__all__ = ["EncoderError", "TimeMention", "find_times"]
