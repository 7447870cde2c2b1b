"""The numbers that shape episodes."""

from nucleate.graph.core.clock import DAY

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
