"""A worker's metrics, and the retry guard that reports to them. A process has one worker."""

from collections.abc import Mapping
from typing import get_args

from prometheus_client import Counter, Gauge, Histogram
from pydantic_core import from_json
from redis import RedisError

from nucleate.graph.store.errors import FencedError, StoreUnavailableError
from nucleate.schemas.backoff import RetryGuard
from nucleate.schemas.decoding import RejectCode
from nucleate.streams.core.metrics import SECONDS, new_registry
from nucleate.streams.core.processor import BatchResult
from nucleate.streams.kafka.address import KafkaUnavailableError
from nucleate.streams.kafka.consumer import topic_partition

REGISTRY = new_registry()

TRANSIENT_ERRORS = (StoreUnavailableError, FencedError, KafkaUnavailableError, RedisError)
"""The failures that a worker waits out. Any other ends it."""


def _counter(name: str, meaning: str, *labels: str) -> Counter:
    return Counter(f"nucleate_{name}", meaning, labels, registry=REGISTRY)


def _gauge(name: str, meaning: str, *labels: str) -> Gauge:
    return Gauge(f"nucleate_{name}", meaning, labels, registry=REGISTRY)


def _histogram(name: str, meaning: str) -> Histogram:
    return Histogram(f"nucleate_{name}", meaning, buckets=SECONDS, registry=REGISTRY)


EVENTS = _counter("events", "Events that were committed as new, or found to be repeats.", "outcome")
REJECTS = _counter("rejects", "Records that were refused.", "code")
FORWARDED = _counter("forwarded", "Records that were passed on to their space's partition.")
SIGNALS = _counter("signals", "Signals that were stored.", "type")
RETRIES = _counter("retries", "Attempts that failed, and were made again.", "task")
BATCH_SECONDS = _histogram("batch_seconds", "How long a batch took to fold and commit.")
DELAY_SECONDS = _histogram("delay_seconds", "From the time of a batch's first record to its commit.")
HELD_UP = _gauge("held_up", "1 while a task waits for a server.", "task")
READY = _gauge("worker_ready", "1 while the worker holds its partitions and gets on with them.")
LAG = _gauge(
    "lag_records", "Offsets past the cursor, on each partition of this worker.", "topic", "partition"
)
OUTBOX = _gauge("outbox_signals", "Signals and rejects that wait for Kafka.")
DIRTY_SNAPSHOTS = _gauge("snapshots_owed", "Changed spaces whose snapshot is not yet in Redis.")
REFOLDING = _gauge("refolding_spaces", "Spaces that are being folded again.")
CACHE_BYTES = _gauge("cache_bytes", "An estimate of the loaded spaces' size.")
TIMER_DELAY = _gauge("timer_delay_seconds", "How long the oldest tick that was sent has waited to be folded.")

# Prometheus sees no increase in a series that is born above zero.
for _code in get_args(RejectCode):
    REJECTS.labels(_code)


def count_batch(outcome: BatchResult) -> None:
    EVENTS.labels("accepted").inc(len(outcome.receipt.accepted))
    EVENTS.labels("repeated").inc(len(outcome.receipt.repeated))
    for reject in outcome.rejects:
        REJECTS.labels(from_json(reject.body)["code"]).inc()
    for signal in outcome.signals:
        SIGNALS.labels(signal.type).inc()


def show_lag(lags: Mapping[str, int]) -> None:
    LAG.clear()
    for partition, lag in lags.items():
        LAG.labels(*topic_partition(partition)).set(lag)


def retry_guard(task: str) -> RetryGuard:
    """A guard for one of the worker's tasks. The task's name becomes a label of two metrics."""
    label = task.lower().replace(" ", "_")
    guard = RetryGuard(task, TRANSIENT_ERRORS, RETRIES.labels(label).inc)
    HELD_UP.labels(label).set_function(lambda: guard.failing)
    return guard
