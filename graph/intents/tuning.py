"""The numbers that shape intents. A probability is a trained network's output, from 0 to 1."""

from datetime import time, timedelta

# Raising
STATED_WEIGHT = 2.0
"""The density of a certain task. It is above any threshold, so one "remind me" raises an intent."""

TASK_PROBABILITY = 0.5
LIVE_CONCERNS = 48
TROUBLE_PROBABILITY = 0.2
FULL_TROUBLE_PROBABILITY = 0.2
LEAST_TROUBLE_WEIGHT = 0.5
OUTRIGHT_PROBABILITY = 0.85
"""From this probability on, a clause clearly reports a trouble even without a word for one."""

BARE_THING_PROBABILITY = 0.7
"""The owner's task needs this much if it has neither a verb nor a time."""

REQUEST_WEIGHT = 1.4
"""The reader is cautious with requests, and one that the owner misses lets someone else down."""

PLAN_WEIGHT = 0.5
"""A plan to attend something counts as this much of a task."""

REQUEST_PROBABILITY = 0.15
"""A message this likely to be a request becomes a task if the owner agrees to it."""

REPLY_PROBABILITY = 0.6

# Calibrating
EAGERNESS_FACTORS = {"low": 1.5, "normal": 1.0, "high": 0.65}
WELCOME_FACTOR = 0.9
DISMISSAL_FACTOR = 1.3
SAME_TOPIC_COSINE = 0.45
CALIBRATED_TOPICS = 64

# Matching a clause with what is open
OWN_WORDS = 10
CONTEXT_WORDS = 20
TURNS = 4
REFERRED_TURNS = 2
"""A pronoun in a title may stand for a thing from this many turns before."""

TURN_GAP = timedelta(hours=12)
MATCHABLE_FOR = timedelta(days=60)
SEARCHED_CLAUSES = 12
LATEST_BY_WORD = 4
SHARING_A_WORD = 8
LATEST_BY_MEANING = 96
NEAREST_BY_MEANING = 3
CANDIDATES = 6
FAINT_PROBABILITY = 0.04
"""A clause this likely to have any act is compared with the open items that share a word with it."""

CLEAR_PROBABILITY = 0.15
"""A clause this likely to have one is also compared with concerns, and with the items nearest in meaning.

It is below `TROUBLE_PROBABILITY`, or a faint mention would start a second concern about the same trouble.
"""

CONTEXT_WEIGHT = 0.4
"""The weight of a shared word that is outside the clause, or is only one of the item's context words."""

LEAST_CANDIDATE_SCORE = 0.1
"""The floor on a candidate's score times the probability that the clause has any act."""

TROUBLE_BOOST = 3.0
LINK_PROBABILITY = 0.4
CONCERN_LINK_PROBABILITY = 0.15
"""The floor for a link from a trouble to a concern. No link of any kind is made below it."""

FEW_CONCERNS = 8
POSTPONING_PROBABILITY = 0.2
EXTRA_LINK_PROBABILITY = 0.7
CLOSING_PROBABILITY = 0.45
SAME_WORDS_SHARE = 0.8
SAME_FAULT_SHARE = 0.6

# Expiry and routines
EXPIRES_AFTER = timedelta(days=30)
OLD_AFTER = timedelta(days=7)
"""An event that arrives this long after it happened is old history."""

ROUTINE_MISSES = 3
HABIT_SIGHTINGS = 4
DAILY_HABIT_SIGHTINGS = 5

# Nudging
MORNING = time(9)
END_OF_DAY = time(23, 59)
LATE_AFTER = timedelta(days=1)
ON_TIME_WITHIN = timedelta(hours=1)
"""A nudge sent within this span of its planned time is not late, even if earlier ones were missed."""

STALE_AFTER = timedelta(days=1)
LEAST_DELIVERY_TIME = timedelta(hours=12)
UNANSWERED_FOR = timedelta(hours=1)
SOON = timedelta(hours=1)
LEAST_NOTICE = timedelta(hours=3)
"""A nudge that the owner did not ask for comes at least this long after they spoke of the task."""

SNOOZE = timedelta(hours=3)
ANSWERABLE_NUDGES = 16
