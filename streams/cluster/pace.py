"""How much work to take on at once, so that no turn keeps other partitions waiting long."""

from nucleate.streams.log import BATCH_EVENTS

TURN_SECONDS = 0.15
"""A record waits for about three turns at worst: the one that it arrives in, a refold's, and its own."""

LEAST_EVENTS = 32
"""Fewer would spend a slow store's time on round trips."""


class Pace:
    """What an event costs varies a hundredfold, so the size of a turn follows the time that the last took."""

    def __init__(self) -> None:
        self.events = LEAST_EVENTS

    def note(self, events: int, seconds: float) -> None:
        """The size at most doubles, so a burst after a lull starts small, whatever came before it."""
        fitting = events * TURN_SECONDS / max(seconds, TURN_SECONDS / 2)
        self.events = max(LEAST_EVENTS, min(int(fitting), BATCH_EVENTS))
