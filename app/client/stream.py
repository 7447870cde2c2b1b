"""Reading the signal stream, and resuming it where it broke."""

import httpx

from nucleate.client.calls import CONNECT_SECONDS, LONGEST_PAUSE_SECONDS, Http, ServerError
from nucleate.schemas import Signal
from nucleate.schemas.backoff import Backoff
from nucleate.schemas.decoding import require_name

SILENT_SECONDS = 45
"""The server speaks every 15 s, so a stream that is silent for this long is dead."""

FIRST_PAUSE_SECONDS = 0.2


class SignalStream:
    def __init__(self, space: str, after: int | None) -> None:
        require_name(space)
        self._space, self._after = space, after
        self._unread = b""
        self._connected = False
        self._backoff = Backoff(FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS)

    def request(self, http: Http) -> httpx.Request:
        self._unread = b""
        query = {"space": self._space} | ({} if self._after is None else {"after": str(self._after)})
        timeout = httpx.Timeout(SILENT_SECONDS, connect=CONNECT_SECONDS)
        return http.build_request("GET", "stream", params=query, timeout=timeout)

    def begin(self, headers: httpx.Headers) -> None:
        """Take the stream's own starting point, so that nothing is missed before it is first read."""
        if (seq := headers.get("x-after", "")).isdecimal():
            self._after = int(seq)

    def read(self, chunk: bytes) -> list[Signal]:
        """It splits bytes: text would also be split at the line separators that a message may hold."""
        *messages, self._unread = (self._unread + chunk).split(b"\n\n")
        signals = []
        for message in messages:
            self._connected = True
            self._backoff.reset()
            fields = dict(line.partition(b": ")[::2] for line in message.split(b"\n"))
            if fields.get(b"event") == b"signal":
                signals.append(Signal.model_validate_json(fields[b"data"]))
            if b"id" in fields:
                self._after = int(fields[b"id"])
        return signals

    def delay_or_raise(self, error: ServerError | None) -> float:
        """The seconds to wait before reconnecting, after the stream ended with this error or with none.

        Only a stream that has worked is tried again: a wrong address should fail at once.
        """
        if not self._connected:
            raise error or ServerError("That address answers, but not with Nucleate's signal stream.")
        if error and error.status and error.status != 429 and error.status < 500:
            raise error
        return self._backoff.fail()
