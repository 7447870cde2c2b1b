"""The numbers that shape the fold. Changing one changes what a log folds into."""

HOUR = 3600.0
DAY = 24 * HOUR

# Sittings, in seconds
SITTING_SILENCE = 0.5 * HOUR
SITTING_LENGTH = 2 * HOUR
OPEN_SITTINGS = 4
"""More than one, so that a backfill running beside live chat does not start a sitting at each switch."""

# Density, in fresh mentions
HALF_LIFE = 7 * DAY
"""The default. This and the thresholds are set by a space's profile."""

REPEAT_EXPONENT = 1.5
"""The nth mention of one sitting counts 1 / n**this: ten in a minute make 2.0, three on three days 2.7."""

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
LEAST_SUBSTANCE = 0.6
"""In summed word weights. An event that says less joins no cluster."""

FULL_SUBSTANCE = 2.0
LIVE_CLUSTERS = 1024
RELATED_CONCEPTS = 8
SAMPLES = 16
SAMPLE_WORDS = 14
LEAST_TOPICALITY = 0.25
"""In chat, a word that is less likely than this to be a subject is left out of the topic."""

KNOWN_SPEAKER_WORDS = 64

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
KEPT_APART = 32

# Entities
ACTIVE_SITTINGS, ACTIVE_MENTIONS = 2, 3
"""A seed becomes active at either."""

NAMES_AN_EVENT = 8
BRIDGES = 16
PROFILE_LINES = 3
QUOTE_SPAN = 30 * DAY
"""A quote gives way to one that says nothing, once it is this much older."""

# Episodes and sagas
INTENSE = 0.7
SITTING_LINES, EPISODE_LINES, SAGA_LINES, THREAD_LINES = 3, 4, 5, 6
THREAD_MEMORY = 40
"""A line of a thread's summary gives way to one that says nothing, after this many events."""

MAIN_SUBJECTS = 3
LOOSE_SITTINGS = 12
OPEN_EPISODES = 8
EPISODE_SPAN = 14 * DAY
EPISODE_SITTINGS = 6
SAGA_SPAN = 14 * DAY
SAGA_SILENCE = 180 * DAY
SAGAS_AN_EPISODE = 2
IDLE_AFTER = SITTING_SILENCE

RECENT_EVENTS = 32
