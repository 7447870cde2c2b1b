"""The numbers that shape concepts."""

from nucleate.graph.core.clock import DAY
from nucleate.graph.core.sittings import SITTING_SILENCE

COOLING_BELOW = 0.75
DORMANT_BELOW = 0.15
ACTIVE_AT_LEAST, COOLING_AT_LEAST = 3 * DAY, 10 * DAY
"""After a mention or a recall, however light."""

EMOTION_SLOWS = 3.0
"""The half-life of a concept at full emotion is 1 + this times the usual."""

EMOTION_KEPT = 0.9
"""What a calm mention leaves of a concept's emotion."""

RECALL_WEIGHT = 0.5

# Clustering
JOIN_COSINE = 0.35
RELATED_COSINE = 0.3
LIVE_CLUSTERS = 1024
SAMPLES = 16
SAMPLE_WORDS = 14

# Compression, in cosines between centroids
MERGE_COSINE = 0.55
SHARED_WORDS = 2
"""Of the four that each is known by, unless the heaviest is the same."""

PROPOSE_COSINE = 0.5
NEST_COSINE = 0.4
PARENT_SIZE = 2
"""A parent has at least this many times its child's members."""

REVIEW_EVERY = 32
"""Members. A smaller cluster is reviewed each time that it doubles."""

SPLIT_COSINE = 0.3
SPLIT_COHESION = 0.6
LEAST_SPLIT = 5
IDLE_AFTER = SITTING_SILENCE
