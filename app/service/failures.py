"""The errors that are no fault of the caller's."""

from nucleate.graph.store.errors import RefusedError, StoreError
from nucleate.service.pools import BusyError
from nucleate.streams.kafka.address import ClusterError


def is_outage(error: BaseException) -> bool:
    """Whether a server behind this one is down, or too busy."""
    return isinstance(error, StoreError | ClusterError | BusyError) and not isinstance(error, RefusedError)
