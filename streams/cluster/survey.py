"""What Kafka knows of the workers and their partitions. It only reads."""

import asyncio
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.coordinator.protocol import ConsumerProtocolMemberAssignment

from nucleate.schemas.vitals import WorkerState
from nucleate.streams.cluster.address import KafkaAddress
from nucleate.streams.cluster.admin import partition_counts
from nucleate.streams.cluster.offsets import Offsets
from nucleate.streams.cluster.routing import lane_name

PATIENCE_SECONDS = 5


def survey(address: KafkaAddress, sources: Collection[str]) -> tuple[dict[str, range], list[WorkerState]]:
    """The offsets that each lane holds, and the workers. In a thread, since the caller may have a loop."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, _survey(address, sources)).result()


async def _survey(
    address: KafkaAddress, sources: Collection[str]
) -> tuple[dict[str, range], list[WorkerState]]:
    offsets, admin = Offsets(address), AIOKafkaAdminClient(**address.client_options())
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            counts = await partition_counts(address, [*address.topics.inputs, *sources])
            lanes = [lane_name(topic, each) for topic in sorted(counts) for each in range(counts[topic])]
            await admin.start()
            answers = await admin.describe_consumer_groups([address.group])
            groups = [group for answer in answers for group in answer.to_object()["groups"]]
            workers = [_worker(member) for group in groups for member in group["members"]]
            return await offsets.spans(lanes), sorted(workers, key=lambda each: each.id)
    finally:
        await offsets.close()
        await admin.close()


def _worker(member: dict[str, Any]) -> WorkerState:
    """During a rebalance it has no assignment."""
    encoded = member["member_assignment"]
    assigned = ConsumerProtocolMemberAssignment.decode(encoded).assignment if encoded else []
    return WorkerState(
        id=member["member_id"],
        host=member["client_host"].lstrip("/"),
        partitions={topic: sorted(partitions) for topic, partitions in sorted(assigned) if partitions},
    )
