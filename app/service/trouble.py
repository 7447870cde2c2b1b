"""Keeping a background loop alive through failures."""

import asyncio
import logging
from types import TracebackType

from nucleate.schemas.contract import NucleateError

log = logging.getLogger(__name__)

PAUSE_SECONDS = 0.5


class RetryGuard:
    """A block that fails is paused after, and an outage is logged once, not once a round."""

    def __init__(self, doing: str) -> None:
        self._doing, self._failing = doing, False

    async def __aenter__(self) -> None:
        pass

    async def __aexit__(self, _: object, error: BaseException | None, __: TracebackType | None) -> bool:
        if error is None:
            if self._failing:
                log.info("%s works again.", self._doing)
            self._failing = False
        elif isinstance(error, Exception):
            if not self._failing:
                unexpected = None if isinstance(error, NucleateError) else error
                log.warning("%s failed, and will be tried again: %s", self._doing, error, exc_info=unexpected)
            self._failing = True
            await asyncio.sleep(PAUSE_SECONDS)
        return isinstance(error, Exception)
