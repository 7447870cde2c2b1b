"""Text to words, vectors, times and acts."""

from nucleate.language.embedding.encoder import EncoderError
from nucleate.language.times import TimeMention, find_times

__all__ = ["EncoderError", "TimeMention", "find_times"]
