"""The numbers that shape a search. None of them is stored, so changing one needs no rebuild.

A share is a part of the query's words, weighted by rarity, from 0 to 1.
"""

from nucleate.graph.core.clock import DAY, HOUR

# Points, which are roughly log odds of being what was asked for
POINTS = {
    "words": 1.5,
    "meaning": 1.0,
    "passage words": 4.8,
    "passage meaning": 3.0,
    "speaker": 2.4,
    "time": 4.0,
    "dating": 1.7,
    "novelty": 2.0,
    "personal": 0.8,
    "thread": 1.0,
    "every word": 4.0,
    "rare word": 3.0,
    "verbatim": 50.0,
}
"""Each of the last three outweighs novelty and the first person together, which a neighbour may have."""

HALVING_POINTS = 5.0
"""A match that is this far behind the best has half its score."""

# Caps, beside the 8,000 characters that `split_words` reads of any text
QUERY_WORDS = 24
HINT_WORDS = 8
HINT_CHARACTERS = 1000
TIME_CHARACTERS = 500
"""Times are looked for only this far into a query."""

RELATED_VOCABULARY = 20_000
"""Words that arrive after this many others are found by root and by their document's vector only."""

SHORTLIST = 200

# Words
LONGEST_DOCUMENT_WORDS = 500
"""A document with more distinct words counts as this long, or a word in it would count for nothing."""

LENGTH_PENALTY = 0.2
"""A word counts 1 / (1 + this) in a document of twice the mean length."""

NAME_OR_TIME_WEIGHT = 0.05
"""For words that name a speaker or a time, which have channels of their own."""

SMALL_TALK_WEIGHT = 0.5
HINT_SHARE = 0.3
FEW_DOCUMENTS = 2
"""A word in more documents is not rare. If more than this have every word, they share the points."""

RELATED_WORDS = 16
UNRELATED_COSINE = 0.22
SYNONYM_COSINE = 0.7

# The relevance floor. Nothing is returned unless some document reaches one of these.
FLOOR_SHARE = 0.15
FLOOR_RARITY = 1.5
"""Measured in words that occur once. It replaces the share when the query is long."""

FLOOR_RELATED_SHARE = 0.4
FLOOR_COSINE = 0.3
OUT_OF_VOCABULARY_TRUST = 0.5
"""The encoder builds an unknown word from pieces, so it resembles any word with one of those pieces."""

# Weaker documents then come too: those with a content word or one of these, and their neighbours.
LEAST_RELATED_SHARE = 0.05
LEAST_COSINE = 0.2

# The score
FULL_COSINE = 0.8
"""From here on, meaning counts as fully met in the score."""

SPEAKER_AND_TIME_SHARE = 0.6
"""The coverage of a document with the right speaker and time, if the query asks for nothing else."""

# Conversation
NEIGHBOUR_SILENCE = 3 * HOUR
FROM_EARLIER = (0.85, 0.72, 0.61, 0.52)
FROM_LATER = (0.68, 0.58, 0.49, 0.42)
"""The weight of a word that is 1, 2, 3 and 4 turns away. A question counts in full for its reply."""

NOVEL_AFTER_DOCUMENTS = 30
FULL_NOVELTY_WORDS = 20
LATER_SPEAKER = 0.6
"""For each name after the first, which is most often the subject."""

# Times, as parts of the points for being inside the time named
SAID_AFTERWARDS = 0.8
SAID_WITHIN = 4 * DAY
"""People tell of things after they happen, so the points take this long to halve."""

AROUND_A_TIME = HOUR
"""On either side of a time of day, this much counts as inside it."""

SOON_AFTER = 0.4
"""If nothing was said during the time named, a later document matches with at least this fit."""

OPEN_ENDED = 0.7
"""For the side that "before" or "since" leaves open."""
