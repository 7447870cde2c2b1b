"""What Kafka knows of the workers and their partitions. It only reads."""

import asyncio
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from aiokafka.coordinator.protocol import ConsumerProtocolMemberAssignment

from nucleate.schemas.results.dashboard import WorkerState
from nucleate.streams.kafka.address import KafkaAddress
from nucleate.streams.kafka.admin import group_members
from nucleate.streams.kafka.offsets import spans_of

SURVEY_SECONDS = 5


def survey(address: KafkaAddress, sources: Collection[str]) -> tuple[dict[str, range], list[WorkerState]]:
    """Each partition's offsets, and the workers. It asks in a thread, since the caller may run a loop."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, _survey(address, sources)).result()


async def _survey(
    address: KafkaAddress, sources: Collection[str]
) -> tuple[dict[str, range], list[WorkerState]]:
    async with asyncio.timeout(SURVEY_SECONDS):
        workers = sorted(map(_worker, await group_members(address)), key=lambda each: each.id)
        return await spans_of(address, [*address.topics.inputs, *sources]), workers


def _worker(member: dict[str, Any]) -> WorkerState:
    """During a rebalance it has no assignment."""
    encoded = member["member_assignment"]
    assigned = ConsumerProtocolMemberAssignment.decode(encoded).assignment if encoded else []
    return WorkerState(
        id=member["member_id"],
        host=member["client_host"].lstrip("/"),
        partitions={topic: sorted(partitions) for topic, partitions in sorted(assigned) if partitions},
    )
