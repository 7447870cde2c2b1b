"""Signals as server-sent events."""

import time
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from typing import Annotated

from fastapi import Header, Query, Request
from fastapi.responses import StreamingResponse
from pydantic_core import to_json
from starlette.types import Receive, Scope, Send

from nucleate.http.problems import try_later
from nucleate.http.routing import NO_STORE, Space, key_of, new_router, service_for
from nucleate.schemas import limits
from nucleate.schemas.contract import NucleateError
from nucleate.service.feed import SpaceVersion
from nucleate.service.service import Service

MOST_READERS = 2000
HEARTBEAT_SECONDS = 15
CHECK_SECONDS = 1
RECONNECT_MS = 1000

router = new_router()


class EventStream(StreamingResponse):
    media_type = "text/event-stream"
    body_iterator: AsyncGenerator[bytes, None]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with aclosing(self.body_iterator):
            await super().__call__(scope, receive, send)


@router.get("/stream", response_class=EventStream, status_code=200, tags=["Reads"])
async def stream(
    request: Request,
    space: Space,
    after: Annotated[int | None, Query(ge=0, le=limits.SEQ, description="A `seq`. By default, now.")] = None,
    last_event_id: Annotated[
        int | None, Header(ge=0, le=limits.SEQ, description="Overrides `after`.")
    ] = None,
) -> EventStream:
    """Follow a space. A `signal` event is a signal, with its `seq` as the id.

    A `snapshot` event comes first, and whenever the context has changed. A `gap` event names signals that
    have expired or were erased.
    """
    service, key = service_for(request, "read", space), key_of(request)
    if service.feed.readers >= MOST_READERS:
        raise try_later(503, f"This server has {MOST_READERS:,} streams open already.")
    standing = await service.feed.standing(space)
    start = next(each for each in (last_event_id, after, standing.seq) if each is not None)

    def welcome() -> bool:
        return not service.stopping and request.app.state.keyring.honours(key)

    messages = _messages(service, space, standing, start, welcome)
    return EventStream(messages, headers=NO_STORE | {"X-Accel-Buffering": "no", "X-After": str(start)})


async def _messages(
    service: Service, space: str, standing: SpaceVersion, sent: int, welcome: Callable[[], bool]
) -> AsyncGenerator[bytes, None]:
    """A page is fetched only once the last has been taken. An outage ends it, and the reader resumes."""
    with service.feed.following(space, standing) as reader, suppress(NucleateError):
        shown, spoke = standing.snapshot, time.monotonic()
        yield b"retry: %d\n" % RECONNECT_MS + _snapshot(space, standing, sent)
        while welcome():
            standing = reader.standing
            if sent < standing.seq:
                rows, parts = await service.feed.page(space, sent, standing.seq), []
                for row in rows:
                    parts += [_gap(sent, row.seq - 1), _message("signal", row.seq, row.body.encode())]
                    sent = row.seq
                if not rows:
                    parts, sent = [_gap(sent, standing.seq)], standing.seq
                yield b"".join(parts)
            elif shown != standing.snapshot:
                shown = standing.snapshot
                yield _snapshot(space, standing, sent)
            elif time.monotonic() - spoke > HEARTBEAT_SECONDS:
                yield b": still here\n\n"
            else:
                await reader.wait(CHECK_SECONDS)
                continue
            spoke = time.monotonic()


def _message(event: str, seq: int, data: bytes) -> bytes:
    return b"event: %s\nid: %d\ndata: %s\n\n" % (event.encode(), seq, data)


def _snapshot(space: str, standing: SpaceVersion, sent: int) -> bytes:
    generation, position = standing.snapshot
    return _message(
        "snapshot", sent, to_json({"space": space, "generation": generation, "position": position})
    )


def _gap(after: int, last: int) -> bytes:
    return _message("gap", last, to_json({"first": after + 1, "last": last})) if after < last else b""
