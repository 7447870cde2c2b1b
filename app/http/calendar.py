"""Dated intents as a calendar that any app can subscribe to."""

import re
from collections.abc import Iterable
from datetime import UTC, timedelta
from typing import Annotated

import icalendar
from fastapi import Query, Request, Response

from nucleate.graph.core.ids import hash_of
from nucleate.http.routing import NO_STORE, Space, new_router, service_for
from nucleate.schemas import Intent

REFRESH = timedelta(minutes=15)
SHOWN_FOR = timedelta(minutes=15)
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")

router = new_router()


class CalendarResponse(Response):
    media_type = "text/calendar"


@router.get("/calendar.ics", response_class=CalendarResponse, tags=["Reads"])
async def calendar(
    request: Request,
    space: Space,
    key: Annotated[str | None, Query(description="A calendar key, for apps that send no header.")] = None,
) -> Response:
    """The live intents that have a date, as iCalendar. A routine appears at its next occurrence."""
    service = service_for(request, "calendar", space)
    return CalendarResponse(
        await service.pools["read"].run(lambda s: _feed(space, s.intents(space))), 200, NO_STORE
    )


def _feed(space: str, intents: Iterable[Intent]) -> bytes:
    """They are events, because most calendar apps ignore a subscription's to-dos."""
    feed = icalendar.Calendar()
    feed.add("version", "2.0")
    feed.add("prodid", "-//Nucleate//Intents//EN")
    feed.add("x-wr-calname", icalendar.vText(f"Nucleate: {space}"))
    feed.add("refresh-interval", icalendar.vDuration(REFRESH), {"VALUE": "DURATION"})
    for intent in intents:
        if intent.due is None:
            continue
        entry = icalendar.Event()
        start = intent.due.date() if intent.all_day else intent.due.astimezone(UTC)
        entry.add("uid", f"{hash_of(space, intent.id)}@nucleate")
        entry.add("dtstamp", intent.last_at.astimezone(UTC))
        entry.add("dtstart", start)
        entry.add("dtend", start + (timedelta(days=1) if intent.all_day else SHOWN_FOR))
        entry.add("summary", CONTROL.sub(" ", intent.title))
        entry.add("description", CONTROL.sub(" ", intent.why))
        entry.add("transp", "TRANSPARENT")
        feed.add_component(entry)
    return bytes(feed.to_ical())
