"""Print every intent signal with plain aiokafka, once each.

python consumer.py
"""

import asyncio
import json
import os
from contextlib import suppress

from aiokafka import AIOKafkaConsumer

BROKER = os.environ.get("NUCLEATE_KAFKA", "127.0.0.1:9092")
PREFIX = os.environ.get("NUCLEATE_TOPIC_PREFIX", "nucleate")


async def follow() -> None:
    latest: dict[str, int] = {}
    topic = f"{PREFIX}.intents"
    async with AIOKafkaConsumer(topic, bootstrap_servers=BROKER, auto_offset_reset="earliest") as consumer:
        async for record in consumer:
            signal = json.loads(record.value)
            # Delivery is at least once. A space's `seq` only rises, so an old one is a repeat.
            if signal["seq"] > latest.get(signal["space"], 0):
                latest[signal["space"]] = signal["seq"]
                # An intent that was retracted has only its id.
                title = signal["node"].get("title", signal["node"]["id"])
                line = f"{signal['space']} {signal['type']}: {title}. {signal['why']}"
                print("".join(filter(str.isprintable, line)), flush=True)


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        asyncio.run(follow())
