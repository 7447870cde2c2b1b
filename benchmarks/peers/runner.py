"""The peer's side of the pipe: take requests, time them, and check that the work was done."""

import json
import logging
import socket
import sys
from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import Any, Protocol

from benchmarks.figures import seconds_for, seconds_to_answer
from infra.ports import HOST

Event = dict[str, Any]
"""As in `benchmarks.stream`, which needs Nucleate and so cannot be imported here."""


class Store(Protocol):
    def empty(self) -> None: ...

    def add(self, space: str, events: Sequence[Event]) -> None: ...

    def missing(self, events: Sequence[Event]) -> int:
        """How many of them cannot be read back."""

    def search(self, space: str, question: str) -> Sequence[object]: ...

    def close(self) -> None: ...


def serve(open_store: Callable[[], Store]) -> None:
    """Answer each line of JSON on standard input with one on standard output."""
    replies, sys.stdout = sys.stdout, sys.stderr
    _stay_on_loopback()
    warnings = _WarningRecorder(logging.WARNING)
    logging.getLogger().addHandler(warnings)
    store = open_store()
    try:
        for line in sys.stdin:
            verb, *arguments = json.loads(line)
            reply = _VERBS[verb](store, *arguments)
            # Both peers log a step that failed and go on without it, which would pass for speed.
            if warnings.first:
                raise SystemExit(f"The peer complained: {warnings.first}")
            print(json.dumps(reply), file=replies, flush=True)
    finally:
        store.close()


def _ingest(store: Store, events: list[Event], batch_size: int) -> float:
    """Neither peer takes two spaces in one call, so each call is split by space."""
    space_of = itemgetter("space")
    calls = [
        partial(store.add, space, list(some))
        for start in range(0, len(events), batch_size)
        for space, some in groupby(sorted(events[start : start + batch_size], key=space_of), space_of)
    ]
    store.empty()
    seconds = sum(map(seconds_for, calls))
    if missing := store.missing(events):
        raise SystemExit(f"The peer lacks {missing} of the {len(events)} messages that it was given.")
    wordiest = max(events, key=lambda event: len(event["text"]))
    _search(store, wordiest["space"], [wordiest["text"]])
    return seconds


def _search(store: Store, space: str, questions: list[str]) -> list[float]:
    return seconds_to_answer(partial(store.search, space), questions)


_VERBS: dict[str, Callable[..., object]] = {"ingest": _ingest, "search": _search}


class _WarningRecorder(logging.Handler):
    first = ""

    def emit(self, record: logging.LogRecord) -> None:
        self.first = self.first or f"{record.name}: {self.format(record)}"


def _stay_on_loopback() -> None:
    """Telemetry is switched off as well; this holds if a later version adds some."""

    def guarded(call: Callable[..., object], host_of: Callable[..., object]) -> Callable[..., object]:
        def checked(*arguments: object, **options: object) -> object:
            if (host := host_of(*arguments)) not in (HOST, HOST.encode()):
                logging.error("It tried to reach %s.", host)
                raise PermissionError(f"A peer may reach only {HOST}, not {host}.")
            return call(*arguments, **options)

        return checked

    for owner, name, host_of in (
        (socket, "getaddrinfo", lambda host, *_: host),
        (socket.socket, "connect", lambda _, address: address[0]),
    ):
        setattr(owner, name, guarded(getattr(owner, name), host_of))
