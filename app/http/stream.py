"""Signals as server-sent events."""

from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from functools import partial
from typing import Annotated, NamedTuple

from anyio import BrokenResourceError
from fastapi import Depends, Header, Query, Request, Response
from fastapi.sse import EventSourceResponse, ServerSentEvent
from pydantic_core import to_json

from nucleate.http.problems import try_later
from nucleate.http.routing import NO_STORE, Space, key_of, new_router, service_for
from nucleate.schemas import limits
from nucleate.schemas.contract import NucleateError
from nucleate.service.feed import SignalFeed, Subscription

MOST_SUBSCRIBERS = 2000
CHECK_SECONDS = 1
RECONNECT_MS = 1000

router = new_router()


class Subscriber(NamedTuple):
    feed: SignalFeed
    subscription: Subscription
    space: str
    after: int
    is_admitted: Callable[[], bool]


async def _subscribe(
    request: Request,
    response: Response,
    space: Space,
    after: Annotated[int | None, Query(ge=0, le=limits.SEQ, description="A `seq`. By default, now.")] = None,
    last_event_id: Annotated[
        int | None, Header(ge=0, le=limits.SEQ, description="Overrides `after`.")
    ] = None,
) -> AsyncIterator[Subscriber]:
    """As a dependency it runs before the response starts, so it can still refuse, and set headers."""
    service, key = service_for(request, "read", space), key_of(request)
    if service.feed.subscribers >= MOST_SUBSCRIBERS:
        raise try_later(503, f"This server has {MOST_SUBSCRIBERS:,} streams open already.")
    version = await service.feed.prepare(space)
    start = next(each for each in (last_event_id, after, version.seq) if each is not None)
    response.headers.update(NO_STORE | {"X-After": str(start)})
    is_admitted = partial(request.app.state.keyring.still_admits, key)
    with service.feed.subscribe(space, version) as subscription:
        try:
            yield Subscriber(service.feed, subscription, space, start, is_admitted)
        except* BrokenResourceError:
            pass  # FastAPI raises it when a client leaves while events wait to be sent


@router.get("/stream", response_class=EventSourceResponse, tags=["Reads"])
async def stream(subscriber: Annotated[Subscriber, Depends(_subscribe)]) -> AsyncIterator[ServerSentEvent]:
    """Follow a space. A `signal` event is a signal, with its `seq` as the id.

    A `snapshot` event comes first, and whenever the context has changed. A `gap` event names signals that
    have expired or were erased.
    """
    feed, subscription, space, sent, is_admitted = subscriber
    shown = subscription.version.snapshot
    yield _snapshot(space, shown, sent, retry=RECONNECT_MS)
    with suppress(NucleateError):  # an outage ends the stream, and the client resumes it
        while is_admitted():
            seq, snapshot = subscription.version
            if sent < seq:
                rows = await feed.page(space, sent, seq)
                for row in rows:
                    if sent < row.seq - 1:
                        yield _gap(sent, row.seq - 1)
                    yield ServerSentEvent(event="signal", id=str(sent := row.seq), raw_data=row.body)
                if not rows:
                    yield _gap(sent, seq)
                    sent = seq
            elif shown != snapshot:
                yield _snapshot(space, shown := snapshot, sent)
            else:
                await subscription.wait(CHECK_SECONDS)


def _snapshot(space: str, version: tuple[int, int], sent: int, retry: int | None = None) -> ServerSentEvent:
    data = to_json({"space": space, "generation": version[0], "position": version[1]}).decode()
    return ServerSentEvent(event="snapshot", id=str(sent), raw_data=data, retry=retry)


def _gap(after: int, last: int) -> ServerSentEvent:
    data = to_json({"first": after + 1, "last": last}).decode()
    return ServerSentEvent(event="gap", id=str(last), raw_data=data)
