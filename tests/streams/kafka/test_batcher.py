"""Batches, refolds and purges take turns. A purge runs beside the fold, and pauses only its partition."""

import asyncio
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from unittest.mock import AsyncMock, Mock

from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.store.errors import FencedError
from nucleate.graph.store.rows import Cursor
from nucleate.schemas import Chat, Forget
from nucleate.streams.core.processor import BatchResult
from nucleate.streams.kafka.batcher import LEAST_EVENTS, Batcher, Purger
from nucleate.streams.kafka.inbox import Inbox, RoutedRecord
from nucleate.streams.kafka.routing import KafkaRecord

FORGET = Forget(space="ada", events=["secret"])


def says(space):
    return Chat(space=space, text="hello")


class Scene:
    """A batcher on the partitions `ada` and `bo`, each with one space of that name. It notes each commit."""

    def __init__(self):
        self.inbox, self.cache, self.done = Inbox(), Mock(), []
        self.purge_ends, self.refolding = asyncio.get_running_loop().create_future(), False
        processor, relay = Mock(process=self.process, refold=self.refold), AsyncMock(amend=Mock())
        self.processor = processor
        self.batcher = Batcher(
            store=Mock(cursors=self.claim, pending_outbox=lambda _: ([], []), metas=lambda _: []),
            cache=self.cache,
            processor=processor,
            thread=self,
            inbox=self.inbox,
            offsets=Mock(start_offsets=AsyncMock(side_effect=dict)),
            forwarder=Mock(),
            relay=relay,
            purger=Purger(Mock(run=self.slowly), processor, Mock(), relay),
            check=Mock(),
        )

    async def run(self, job, *arguments, **options):
        await asyncio.sleep(0)
        return job(*arguments, **options)

    async def timed(self, job, *arguments):
        return await self.run(job, *arguments), 0

    async def slowly(self, job, *arguments):
        await self.purge_ends
        return job(*arguments)

    def claim(self, partitions, claim):
        self.done.append("claim")
        return [Cursor(partition, 0, 1) for partition in partitions]

    def process(self, events, _, cursors):
        self.done += [(each.event.type, *cursor) for each, cursor in zip(events, cursors, strict=True)]
        return BatchResult(metas={"ada": SpaceMeta(name="ada", clearing=True)} if self.refolding else {})

    def refold(self, name, _):
        self.done.append("refold")
        return BatchResult(metas={name: SpaceMeta(name=name)})

    async def after(self, *events, first_offset=0):
        """What was done, once these have been delivered and the batcher has come to rest."""
        for offset, event in enumerate(events, first_offset):
            logged = LoggedEvent.arrived(event, datetime.now(UTC), "test")
            self.inbox.expect(event.space, [offset])
            self.inbox.deliver(RoutedRecord(KafkaRecord(event.space, offset, 0, b"", ()), logged, Mock()))
        for _ in range(100):
            await asyncio.sleep(0)
        done, self.done = self.done, []
        return done


@asynccontextmanager
async def working():
    scene = Scene()
    scene.inbox.reset(["ada", "bo"])
    running = asyncio.create_task(scene.batcher.run())
    assert await scene.after() == ["claim"]
    yield scene
    scene.inbox.close()
    await running


def test_during_a_purge_other_partitions_go_on_and_its_own_keeps_its_order():
    async def story():
        async with working() as scene:
            assert await scene.after(says("ada"), FORGET, says("ada")) == [("chat", "ada", 1, 1)]
            assert await scene.after(says("bo")) == [("chat", "bo", 1, 1)]
            scene.purge_ends.set_result(None)
            assert await scene.after() == [("forget", "ada", 2, 2), ("chat", "ada", 3, 3)]
            scene.cache.drop.assert_called_with(["ada"])

    asyncio.run(story())


def test_a_refold_waits_for_a_purge_of_its_space():
    async def story():
        async with working() as scene:
            scene.refolding = True
            assert await scene.after(says("ada"), FORGET) == [("chat", "ada", 1, 1)]
            scene.purge_ends.set_result(None)
            assert await scene.after() == [("forget", "ada", 2, 2), "refold"]

    asyncio.run(story())


def test_a_claim_waits_for_a_purge():
    async def story():
        async with working() as scene:
            await scene.after(FORGET)
            scene.inbox.reset()
            assert await scene.after() == []
            scene.purge_ends.set_result(None)
            assert await scene.after() == [("forget", "ada", 1, 1), "claim"]

    asyncio.run(story())


def test_if_a_purge_fails_nothing_behind_it_is_folded_and_the_partitions_are_claimed_again(monkeypatch):
    monkeypatch.setattr("nucleate.schemas.backoff.FIRST_RETRY_SECONDS", 0)

    async def story():
        async with working() as scene:
            await scene.after(FORGET, says("ada"))
            scene.purge_ends.set_exception(FencedError())
            assert await scene.after() == ["claim"]

    asyncio.run(story())


def test_a_refold_starts_small_again_when_it_goes_from_removing_to_folding():
    metas = [
        SpaceMeta(name="ada", clearing=True),
        *[SpaceMeta(name="ada", position=9)] * 2,
        SpaceMeta(name="ada"),
    ]

    async def story():
        async with working() as scene:
            scene.refolding = True
            scene.processor.refold = Mock(side_effect=[BatchResult(metas={"ada": meta}) for meta in metas])
            await scene.after(says("ada"))
            return [call.args[1] // LEAST_EVENTS for call in scene.processor.refold.call_args_list]

    assert asyncio.run(story()) == [1, 2, 1, 2]
