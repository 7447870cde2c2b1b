"""The numbers that shape concepts. Changing one changes what a log folds into."""

from nucleate.graph.core.clock import DAY
from nucleate.graph.core.sittings import SITTING_SILENCE

# Decay. Densities are in fresh mentions.
COOLING_BELOW = 0.75
DORMANT_BELOW = 0.15
ACTIVE_AT_LEAST, COOLING_AT_LEAST = 3 * DAY, 10 * DAY
"""How long after a mention or a recall, however light, a concept can first cool and fall dormant."""

EMOTION_SLOWS = 3.0
"""The half-life of a concept at full emotion is 1 + this times the usual."""

EMOTION_KEPT = 0.9
"""The share of a concept's emotion that is left after a calm mention."""

RECALL_WEIGHT = 0.5
"""The density that a recall adds to a concept."""

# Clustering
JOIN_COSINE = 0.35
"""An event joins a cluster only if it is at least this close to the centroid."""

RELATED_COSINE = 0.3
LIVE_CLUSTERS = 1024
"""How many clusters each event is compared with. Beyond this, the first to fade is evicted."""

SAMPLES = 16
SAMPLE_WORDS = 14
"""A cluster keeps this many words of each of its latest `SAMPLES` events."""

# Review. Cosines are between centroids.
MERGE_COSINE = 0.55
SHARED_WORDS = 2
"""To merge, two clusters must share this many of their keywords, or have the same first keyword."""

PROPOSE_COSINE = 0.5
NEST_COSINE = 0.4
PARENT_SIZE = 2
"""A parent has at least this many times its child's members."""

REVIEW_EVERY = 32
"""A cluster is reviewed after this many events, and also each time that its size doubles."""

SPLIT_COSINE = 0.3
SPLIT_COHESION = 0.6
LEAST_SPLIT = 5
"""Each side of a split has at least this many of the samples."""

IDLE_AFTER = SITTING_SILENCE
