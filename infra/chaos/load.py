"""A producer that keeps sending, and remembers what Kafka acknowledged."""

import asyncio
import json
import time
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from itertools import count
from queue import SimpleQueue
from random import Random
from threading import Event, Thread

from infra.chaos.worker import POISON
from nucleate.streams.kafka.address import KafkaAddress, KafkaUnavailableError
from nucleate.streams.kafka.sender import OutgoingRecord, Sender

SPACES = [f"space {number}" for number in range(24)]
TURN_SECONDS = 0.2
TURNS_A_TIMER = 20
TIMER_SECONDS = 3
THINGS = ["kettle", "ladder", "passport", "bicycle", "invoice", "boiler", "piano", "fence", "laptop", "van"]
LINES = [
    "I need to fix the {} by friday",
    "remind me tomorrow at 9am to clean the {}",
    "fixed the {}",
    "never mind the {}",
    "the {} can wait till next week",
    "the {} is making that noise again",
    "ok thanks",
]
UNREADABLE = [b'{"type": "chat",', b"caf\xe9", b"[" * 100_000, b'{"type": "telegram", "space": "space 0"}']


class Load:
    """Half of the spaces come by way of the chat topic, and so are forwarded."""

    def __init__(self, address: KafkaAddress, rate: float, seed: int) -> None:
        self._address, self._rate, self._random = address, rate, Random(seed)
        self._events, self._chat, _ = address.topics.inputs
        self._numbers = count()
        self._extra: SimpleQueue[tuple[OutgoingRecord, str | None]] = SimpleQueue()
        self._stopping = Event()
        self._thread = Thread(target=lambda: asyncio.run(self._run()), daemon=True)
        self.acknowledged: dict[str, list[str]] = defaultdict(list)
        """Each space's event ids, in the order in which they were sent."""

        self.poisons: list[str] = []
        """The origins of the records that must be rejected."""

        self.timers: list[str] = []

    def start(self) -> None:
        self._thread.start()

    def stop(self, seconds: float) -> None:
        self._stopping.set()
        if self._thread.is_alive():
            self._thread.join(seconds)

    def add(self, space: str, **fields: object) -> str:
        record, event_id = self._record(space, **fields)
        self._extra.put((record, event_id))
        return event_id

    def poison(self, space: str) -> None:
        self._extra.put((self._record(space, text="I need to fix the poisoned well", tags=[POISON])[0], None))
        for value in UNREADABLE:
            self._extra.put((OutgoingRecord(self._events, space, value), None))

    def _record(self, space: str, **fields: object) -> tuple[OutgoingRecord, str]:
        event_id = f"m{next(self._numbers)}"
        event = {"type": "chat", "space": space, "id": event_id} | fields
        topic = self._events if space in SPACES[::2] else self._chat
        return OutgoingRecord(topic, space, json.dumps(event).encode()), event_id

    def _turn(self, number: int) -> list[tuple[OutgoingRecord, str | None]]:
        pick, per_turn = self._random.choice, self._rate * TURN_SECONDS
        size = int((number + 1) * per_turn) - int(number * per_turn)
        # The first turn reaches every space, so that each has something to lose.
        lines = (
            [(pick(SPACES), pick(LINES)) for _ in range(size)] if number else [(s, LINES[0]) for s in SPACES]
        )
        turn: list[tuple[OutgoingRecord, str | None]] = []
        turn += [self._record(space, text=line.format(pick(THINGS))) for space, line in lines]
        if number % TURNS_A_TIMER == 0:
            self.timers.append(space := f"timer {number}")
            said = datetime.now(UTC) - timedelta(minutes=10, seconds=-TIMER_SECONDS)
            turn.append(
                self._record(space, text="remind me in 10 minutes to oil the gate", at=said.isoformat())
            )
        while not self._extra.empty():
            turn.append(self._extra.get())
        return turn

    async def _run(self) -> None:
        sender, began = Sender(self._address), time.monotonic()
        for number in count():
            turn, written = self._turn(number), None
            while written is None:
                try:
                    written = await sender.send([record for record, _ in turn])
                except KafkaUnavailableError:
                    await asyncio.sleep(TURN_SECONDS)
            for (record, event_id), place in zip(turn, written, strict=True):
                if event_id:
                    self.acknowledged[record.space or ""].append(event_id)
                else:
                    self.poisons.append(f"{record.topic}:{place.partition}:{place.offset}")
            if self._stopping.is_set():
                break
            # Time lost in an outage is not made up for, which would turn recovery into a test of speed.
            began = max(began + TURN_SECONDS, time.monotonic())
            await asyncio.sleep(began - time.monotonic())
        await sender.aclose()
