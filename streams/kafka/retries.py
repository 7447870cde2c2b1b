"""Which failures a worker waits out, and how it counts them."""

from redis import RedisError

from nucleate.graph.store.errors import FencedError, StoreUnavailableError
from nucleate.schemas.backoff import RetryGuard
from nucleate.streams.kafka import metrics
from nucleate.streams.kafka.address import KafkaUnavailableError

TRANSIENT_ERRORS = (StoreUnavailableError, FencedError, KafkaUnavailableError, RedisError)


def retry_guard(task: str) -> RetryGuard:
    """A guard for one of the worker's tasks. The task's name becomes a label of two metrics."""
    label = task.lower().replace(" ", "_")
    guard = RetryGuard(task, TRANSIENT_ERRORS, metrics.RETRIES.labels(label).inc)
    metrics.HELD_UP.labels(label).set_function(lambda: guard.failing)
    return guard
