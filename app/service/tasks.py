"""What runs in the background for as long as `serve` or `mcp` does."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from threading import Thread

from nucleate import wiring
from nucleate.integrations.enricher import Enricher
from nucleate.schemas.backoff import RetryGuard
from nucleate.service.pools import PooledConnection
from nucleate.service.service import Service
from nucleate.streams.core import timers

Task = Callable[[Service], Awaitable[None]]
"""It runs until it is cancelled, or returns if it has nothing to do. One that raises is started again."""


async def follow_signals(service: Service) -> None:
    await service.feed.run()


async def run_timers(service: Service) -> None:
    """On a cluster the workers do."""
    if not service.settings.timers or wiring.is_cluster(service.settings):
        return
    guard = RetryGuard("Running the timers")
    while True:
        async with guard:
            if (await service.pools["write"].run(lambda connection: connection.backend.wake())).accepted:
                service.feed.notify()
        await asyncio.sleep(timers.POLL_SECONDS)


async def follow_calendars(service: Service) -> None:
    """In a thread that nobody waits for, since a download cannot be interrupted."""
    if not service.settings.calendar:
        return
    from nucleate.integrations.calendars import CalendarFollower

    memory = await asyncio.to_thread(PooledConnection, service.shared_resources)
    follower = CalendarFollower(memory, service.settings.calendar)
    Thread(target=follower.run, name="nucleate-calendars", daemon=True).start()
    try:
        await asyncio.Future()
    finally:
        follower.stop()
        await asyncio.to_thread(memory.close)


async def enrich(service: Service) -> None:
    if not service.settings.llm_url:
        return
    with await asyncio.to_thread(PooledConnection, service.shared_resources) as memory, Enricher(memory):
        await asyncio.Future()


TASKS: list[Task] = [follow_signals, run_timers, follow_calendars, enrich]


@asynccontextmanager
async def running(service: Service, *more: Task) -> AsyncIterator[None]:
    """Run the tasks during the block, and close the service after it."""
    tasks: list[asyncio.Task[None]] = []
    try:
        # A store that cannot be opened is reported now, and not to the first caller.
        await service.pools["read"].run(lambda _: None)
        for each in (*TASKS, *more):
            tasks.append(asyncio.create_task(RetryGuard(f"The task {each.__name__}").retry(each, service)))
        yield
    finally:
        service.stop()
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await service.close()
