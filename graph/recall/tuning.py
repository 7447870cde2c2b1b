"""The numbers that shape recall beyond the text search. None is stored."""

from nucleate.graph.core.clock import DAY

# Nodes
LEAST_SHARE, LEAST_COSINE = 0.5, 0.45
"""A node must have this share of the query's words, or this cosine with it."""

AGREEING_COSINE = 0.25
FULL_COSINE = 0.8
NODE_DISCOUNT = 0.9
NODES_SHARE, DEEP_NODES_SHARE = 0.5, 0.7
"""Nodes take at most this share of the hits, while there are events to take the rest."""

OPEN_HERE = 0.25
"""What an open intent of the current thread gains."""

HINT_TURNS = 3
CORRECTED_SHARE = 0.5
"""Of the best score. A wrong hit below this does not bring its correction to the top."""

# Spreading
SEEDS = 10
HOPS = 3
HOP_DECAY = 0.8
FAN_EXPONENT = 0.15
"""A node passes on its activation divided by its number of edges to this power."""

WINNERS = 16
INHIBITION = 0.15
"""In each hop, a node loses this share of its distance from the strongest."""

LEAST_ACTIVATION = 0.04
GRAPH_SHARE = 0.1
"""What activation adds to the score of a direct hit."""

SECOND_ROUND = 0.6
"""What the second round's scores count for."""

ASKED_AGAIN_WITH = 3
NEAR_POSITION = 0.9
"""The score of a decision, tradeoff or constraint, for each unit of its closeness to the query."""

WAYPOINT = 0.5
"""In deep mode, what only leads to something counts this much: concepts, episodes, reversed decisions."""

# The prompt
CONTEXT_SHARE, SUMMARY_SHARE = 0.4, 0.2
PROMPT_HITS = 12
PROMPT_FLOOR = 0.25
TOLD_LATELY = DAY
