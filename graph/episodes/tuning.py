"""The numbers that shape episodes and sagas. Changing one changes what a log folds into."""

from nucleate.graph.core.clock import DAY

INTENSE_EMOTION = 0.7
"""A sitting with this much emotion, from 0 to 1, becomes an episode by itself."""

SITTING_QUOTES, EPISODE_QUOTES, SAGA_QUOTES, THREAD_QUOTES = 3, 4, 5, 6
THREAD_QUOTE_EVENTS = 40
"""A quote's score in a thread rises by 1 for each such number of events, so the summary moves on."""

MAIN_SUBJECTS = 3
"""Two sittings are related if one subject is among this many main subjects of both."""

LOOSE_SITTINGS = 12
OPEN_EPISODES = 8
"""A sitting can join only this many of the latest episodes."""

EPISODE_SPAN = 14 * DAY
EPISODE_SITTINGS = 6
"""The most sittings in an episode, which lasts at most `EPISODE_SPAN`."""

SAGA_SPAN = 14 * DAY
SAGA_SILENCE = 180 * DAY
"""Episodes form a saga once they cover `SAGA_SPAN`, with no gap longer than this."""

SAGAS_PER_EPISODE = 2
