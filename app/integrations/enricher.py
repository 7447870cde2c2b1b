"""Keeping a memory enriched from a thread of its own."""

import logging
from collections.abc import Callable
from threading import Event, Thread
from typing import Self

from nucleate.memory import Memory
from nucleate.schemas import Enrichment
from nucleate.schemas.contract import NucleateError
from nucleate.settings import SettingsError

log = logging.getLogger(__name__)

IDLE_SECONDS = 5.0
REQUESTS_A_PASS = 8
"""Between two passes it sees new messages, and a request to stop."""

STOP_SECONDS = 2.0


class Enricher:
    """`with Enricher(memory):` enriches during the block. If no model is configured, it does nothing."""

    def __init__(
        self,
        memory: Memory,
        *,
        space: str | None = None,
        on_pass: Callable[[Enrichment], object] | None = None,
    ) -> None:
        self._memory, self._space, self._on_pass = memory, space, on_pass
        self._stopped = Event()
        self._thread = Thread(target=self.run, name="nucleate-enricher", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        """A request that is under way is not waited for. Its message stays pending."""
        self._stopped.set()
        if self._thread.is_alive():
            self._thread.join(STOP_SECONDS)

    def run(self) -> None:
        """Work in the caller's thread, until stopped. It outlasts a fault of the endpoint or the store."""
        logged = ""
        while not self._stopped.is_set():
            try:
                now = self._memory.enrich(self._space, limit=REQUESTS_A_PASS)
            except SettingsError:
                return
            except Exception as error:
                # Only our own messages are known not to quote a user.
                failure, written = str(error) if isinstance(error, NucleateError) else type(error).__name__, 0
            else:
                failure, written = now.trouble, now.written
                if self._on_pass:
                    self._on_pass(now)
            if failure and failure != logged and not self._stopped.is_set():
                log.warning("Enrichment is held up. %s", failure)
            logged = failure
            self._stopped.wait(0 if written else IDLE_SECONDS)
