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
REPEAT_EXPONENT = 1.5
"""The nth mention of one sitting counts 1 / n**this: ten in a minute make 2.0, three on three days 2.7."""

CONCEPT_THRESHOLD = 1.5
COOLING_BELOW = 0.75
DORMANT_BELOW = 0.15

# Clustering
JOIN_COSINE = 0.34
RELATED_COSINE = 0.3
LEAST_SUBSTANCE = 0.6
"""In summed word weights. An event that says less joins no cluster."""

FULL_SUBSTANCE = 2.0
LIVE_CLUSTERS = 1024
RELATED_CONCEPTS = 8
KEYWORDS = 12
KNOWN_SPEAKER_WORDS = 64

RECENT_EVENTS = 32
