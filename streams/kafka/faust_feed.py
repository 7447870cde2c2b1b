"""Consuming with Faust, which supplies group membership and delivery. Only this file uses its internals.

Faust's committed offsets can pass events that were never folded, so they decide nothing: its seek is
replaced, and each fetch is checked against the inbox. Records are acked only for lag monitors.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

import faust
from aiokafka import errors
from faust.contrib.asgi import faust_app_running
from faust.types import TP

from nucleate.streams.kafka.address import ClusterError, KafkaAddress, KafkaUnavailableError
from nucleate.streams.kafka.consumer import Offsets, topic_partition
from nucleate.streams.kafka.inbox import Inbox, RoutedRecord
from nucleate.streams.kafka.routing import KafkaRecord, Router, partition_name

log = logging.getLogger(__name__)

POLL_SECONDS = 0.25
BUSY_POLL_SECONDS = 0.05
"""The shorter poll while a full partition is left out, since that will soon have room again."""

FETCHED_RECORDS = 250
"""The most that one fetch takes from one partition."""

DELIVERY_SECONDS = 5
STOP_SECONDS = 10
STREAM_BUFFER = 32768
"""Far above one fetch: a full buffer puts Faust's fetcher to sleep for a second."""


class FaustFeed:
    """Fills an inbox from the input topics. Make it on the loop that runs it."""

    def __init__(
        self, address: KafkaAddress, inbox: Inbox, offsets: Offsets, router: Router, session_seconds: float
    ) -> None:
        self.joined = False
        self._inbox = inbox
        self._offsets = offsets
        self._router = router
        self._read_epoch = self._sought_epoch = -1
        self._next: dict[str, int] = {}
        self._positions: dict[str, int] = {}
        self._skips: dict[tuple[str, int], int] = {}
        self._app = app = _app(address, session_seconds)
        app.agent(app.topic(*address.topics.inputs, *router.sources), name="deliver")(self._deliver)
        app.on_partitions_revoked.connect(self._on_revoked)
        app.on_partitions_assigned.connect(self._on_assigned)
        app.finalize()
        self._consumer = consumer = app.consumer
        consumer._getmany, consumer.wait_first = self._fetch, partial(_deliver_directly, consumer.wait_first)
        consumer.seek_to_committed = self._on_seek
        self._make_client, consumer._thread._create_consumer = consumer._thread._create_consumer, self._client

    async def run(self) -> None:
        """Consume until cancelled. When Faust crashes it stops without raising, so this raises for it."""
        async with faust_app_running(self._app, discover=False, stop_timeout=STOP_SECONDS):
            await self._app.wait_until_stopped()
            reason = self._app.crash_reason
            raise reason if isinstance(reason, ClusterError) else ClusterError(f"Faust stopped: {reason!r}")

    async def has_nothing_before(self, ends: dict[str, int]) -> bool:
        """Whether all that lies between the cursors and these offsets is transaction markers."""
        async with asyncio.timeout(DELIVERY_SECONDS):
            read = [
                await self._consumer.position(TP(*topic_partition(name))) >= end for name, end in ends.items()
            ]
        return all(read) and self._inbox.all_delivered and not self._inbox.waiting

    def _client(self, *args: Any, **kwargs: Any) -> Any:
        client = self._make_client(*args, **kwargs)
        # Faust would read the records of aborted transactions, and hold each seek up for 1.5 s.
        client._isolation_level = "read_committed"
        client._fetch_max_wait_ms = round(POLL_SECONDS * 1000)
        return client

    async def _deliver(self, stream: Any) -> None:
        async for event in stream.noack().events():
            message = event.message
            name, stamp = partition_name(message.topic, message.partition), round(message.timestamp * 1000)
            record = KafkaRecord(name, message.offset, stamp, message.value, message.headers, message.key)
            skips = self._skips.pop((name, message.offset), 0)
            self._inbox.deliver(RoutedRecord(record, self._router.route(record), event.ack, skips))

    async def _on_revoked(self, *_: Any, **__: Any) -> None:
        self.joined = False
        self._inbox.reset(())

    async def _on_assigned(self, _: Any, assigned: set[TP], **__: Any) -> None:
        self.joined = True
        self._inbox.reset(partition_name(*each) for each in assigned)

    async def _on_seek(self) -> dict[TP, int]:
        """Faust calls this after a rebalance, and when it discards a fetch.

        An epoch in which no reading has begun is as good as a new one, and its claim need not be made twice.
        """
        if self._read_epoch == self._inbox.epoch:
            self._inbox.reset()
        return {}

    async def _fetch(self, active_partitions: set[TP], timeout: float) -> Any:  # noqa: ASYNC109 - Faust's names
        """Seeks happen here, between fetches, so that no fetch can straddle one."""
        inbox = self._inbox
        if not await inbox.until(lambda: inbox.all_delivered, DELIVERY_SECONDS):
            log.warning("Faust lost records on their way; reading them again")
            inbox.reset()
        if not (await inbox.until(lambda: inbox.wants_more, POLL_SECONDS) and self._consumer.flow_active):
            return {}
        epoch = self._read_epoch = inbox.epoch
        try:
            if self._sought_epoch != epoch:
                self._next, self._skips = dict(inbox.start or {}), {}
                await self._consumer.seek_wait(
                    {TP(*topic_partition(name)): at for name, at in self._next.items()}
                )
                self._sought_epoch = epoch
            fetched = await self._poll(active_partitions)
            runs = {
                partition_name(*each): [record.offset for record in records]
                for each, records in fetched.items()
            }
            skipped_to = {
                name: at
                for name, at in self._positions.items()
                if name not in runs and at != self._next.get(name, at)
            }
            if epoch == inbox.epoch:
                await self._check_jumps({name: offsets[0] for name, offsets in runs.items()} | skipped_to)
        except (errors.KafkaError, KafkaUnavailableError, TimeoutError) as error:
            if isinstance(error, errors.TopicAuthorizationFailedError | errors.GroupAuthorizationFailedError):
                raise ClusterError(f"Kafka denies this user access: {error}") from error
            log.warning("A fetch failed (%s); reading again from the cursors", type(error).__name__)
            inbox.reset()
        if epoch != inbox.epoch:
            return {}
        self._expect(runs, skipped_to)
        return fetched

    def _expect(self, runs: dict[str, list[int]], skipped_to: dict[str, int]) -> None:
        """Announce the fetch. Cursors pass empty offsets too, or deleting those would look like a loss."""
        for name, offsets in runs.items():
            self._inbox.expect(name, offsets)
            self._next[name] = max(offsets[-1] + 1, self._positions.get(name, 0))
            if skips := self._next[name] - offsets[-1] - 1:
                self._skips[name, offsets[-1]] = skips
        for name, position in skipped_to.items():
            self._next[name] = position
            self._inbox.expect(name, [position - 1])
            nothing = KafkaRecord(name, position - 1, round(time.time() * 1000), None, ())
            self._inbox.deliver(RoutedRecord(nothing, None, lambda: None))

    async def _poll(self, partitions: set[TP]) -> Any:
        """Ask the consumer's thread directly. Faust's own way there starts several tasks a call."""
        thread, waiting = self._consumer._thread, self._inbox.waiting
        full = {TP(*topic_partition(name)) for name in waiting.full()}
        seconds, limit = BUSY_POLL_SECONDS if full else POLL_SECONDS, min(waiting.share, FETCHED_RECORDS)
        fetch = _fetch_with_positions(thread, partitions - full, seconds, limit)
        running = asyncio.run_coroutine_threadsafe(fetch, thread.thread_loop)
        fetched, self._positions = await asyncio.wrap_future(running)
        return fetched

    async def _check_jumps(self, resumed: dict[str, int]) -> None:
        """Raise if aiokafka silently skipped deleted records. A jump over empty offsets loses nothing."""
        jumped = {name: self._next[name] for name, offset in resumed.items() if offset != self._next[name]}
        await self._offsets.start_offsets(jumped)
        if any(resumed[name] < offset for name, offset in jumped.items()):
            self._inbox.reset()


def _credentials(address: KafkaAddress) -> Any:
    context = address.ssl_context()
    if address.security.startswith("SASL"):
        return faust.SASLCredentials(
            username=address.user, password=address.password, ssl_context=context, mechanism=address.mechanism
        )
    return context and faust.SSLCredentials(context)


def _app(address: KafkaAddress, session_seconds: float) -> Any:
    return faust.App(
        address.group,
        broker=[f"kafka://{server}" for server in address.client_options()["bootstrap_servers"]],
        broker_credentials=_credentials(address),
        broker_session_timeout=session_seconds,
        broker_heartbeat_interval=session_seconds / 10,
        key_serializer="raw",
        value_serializer="raw",
        stream_buffer_maxsize=STREAM_BUFFER,
        stream_recovery_delay=0,
        stream_wait_empty=False,
        table_standby_replicas=0,
        topic_allow_declare=False,
        topic_disable_leader=True,
        web_enabled=False,
    )


async def _deliver_directly(wait_first: Callable[..., Awaitable[Any]], *awaited: Any, **options: Any) -> Any:
    """Faust races each delivery against a rebalance, at two tasks a record. Ours never has to wait.

    Its other waits, such as for a rebalance to end, come this way too, and always name a time-out.
    """
    if options:
        return await wait_first(*awaited, **options)
    delivery, suspension = awaited
    suspension.close()
    return await delivery


async def _fetch_from_each(thread: Any, partitions: set[TP], seconds: float, limit: int) -> Any:
    """aiokafka fills a fetch from the first partition that has enough, so ask again for the others."""
    fetched: dict[TP, Any] = {}
    if not partitions:
        await asyncio.sleep(seconds)
    while left := partitions - fetched.keys():
        more = await thread._fetch_records(thread._ensure_consumer(), left, 0 if fetched else seconds, limit)
        fetched |= more
        if sum(map(len, more.values())) < limit:
            break
    return fetched


async def _fetch_with_positions(
    thread: Any, partitions: set[TP], seconds: float, limit: int
) -> tuple[Any, dict[str, int]]:
    """Also return the client's positions, which are past the markers and aborted records it left out."""
    fetched = await _fetch_from_each(thread, partitions, seconds, limit)
    # The public `position` waits for as long as a partition has none.
    subscription = thread._ensure_consumer()._subscription.subscription
    assignment = subscription and subscription.assignment
    states = {each: assignment.state_value(each) for each in partitions} if assignment else {}
    return fetched, {
        partition_name(*each): state.position
        for each, state in states.items()
        if state and state.has_valid_position
    }
