"""Publish one chat message with plain aiokafka.

python producer.py ada "I need to descale the kettle by Friday"
"""

import asyncio
import json
import os
import sys
import uuid
from datetime import UTC, datetime

from aiokafka import AIOKafkaProducer

BROKER = os.environ.get("NUCLEATE_KAFKA", "127.0.0.1:9092")
PREFIX = os.environ.get("NUCLEATE_TOPIC_PREFIX", "nucleate")


async def publish(space: str, text: str) -> None:
    # With an id, sending it again after a time-out is harmless.
    event = {"type": "chat", "space": space, "id": str(uuid.uuid4()), "text": text}
    event["at"] = datetime.now(UTC).isoformat()
    async with AIOKafkaProducer(bootstrap_servers=BROKER, enable_idempotence=True) as producer:
        # The key keeps a space's messages in order.
        await producer.send_and_wait(f"{PREFIX}.chat", json.dumps(event).encode(), key=space.encode())


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    asyncio.run(publish(*sys.argv[1:]))
