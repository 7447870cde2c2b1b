"""The one thread that uses a connection to the store, and the spaces loaded through it."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


class StoreThread:
    """Jobs run one at a time and in order, so nothing needs a lock, and the event loop stays free."""

    def __init__(self) -> None:
        self._executor = ThreadPoolExecutor(1, "nucleate-store")

    async def run(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._executor, partial(job, *args, **kwargs))

    async def timed(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> tuple[T, float]:
        """Like `run`, but also return the seconds that the job took, without its wait in the queue."""

        def measure() -> tuple[T, float]:
            began = time.monotonic()
            return job(*args, **kwargs), time.monotonic() - began

        return await self.run(measure)

    def close(self) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)
