"""The numbers that shape recall beyond the text search. None is stored."""

from nucleate.graph.core.clock import DAY

# Nodes
LEAST_SHARE, LEAST_COSINE = 0.5, 0.45
"""A node must have this share of the query's words, or this cosine with it."""

MATCHING_COSINE = 0.25
FULL_COSINE = 0.8
NODE_DISCOUNT = 0.9
NODES_SHARE, DEEP_NODES_SHARE = 0.5, 0.7
"""Nodes take at most this share of the hits, while there are events to take the rest."""

CURRENT_THREAD_BONUS = 0.25
"""Added to the score of an open intent that was mentioned in the current thread."""

HINT_TURNS = 3
CORRECTED_SHARE = 0.5
"""A corrected hit puts its correction first only if it has this share of the best score."""

# Spreading
SEEDS = 10
HOPS = 3
HOP_DECAY = 0.8
FAN_EXPONENT = 0.15
"""A node passes on its activation divided by its number of edges to this power."""

FRONTIER_SIZE = 16
INHIBITION = 0.15
"""In each hop, a node loses this share of its distance from the strongest."""

LEAST_ACTIVATION = 0.04
GRAPH_SHARE = 0.1
"""What activation adds to the score of a direct hit."""

SECOND_ROUND = 0.6
"""The factor for scores from the second search of deep mode."""

EXPANSION_TITLES = 3
NEAR_POSITION = 0.9
"""The score of a decision, tradeoff or constraint, for each unit of its closeness to the query."""

INDIRECT_FACTOR = 0.5
"""In deep mode, the factor for nodes that only lead to an answer, such as concepts and episodes."""

# The prompt
CONTEXT_SHARE, SUMMARY_SHARE = 0.4, 0.2
PROMPT_HITS = 12
PROMPT_FLOOR = 0.25
REPEAT_AFTER = DAY
"""A prompt does not repeat a recalled hit until this much time has passed."""
