"""Checks of what either mode may be set to call: calendars and a language model."""

import socket
from functools import partial
from urllib.parse import urlsplit

from nucleate.doctor.finding import Check, Finding
from nucleate.integrations.calendar_feed import FeedError, download
from nucleate.integrations.calendars import read_copy
from nucleate.schemas.contract import NucleateError
from nucleate.settings import CalendarFeed, Settings

MEND_CALENDAR = "Check its `url`: a browser should download an .ics file from it, without signing in."
MEND_LLM = "Start its server, or correct NUCLEATE_LLM_URL and NUCLEATE_LLM_MODEL. Unset both to do without."


def checks(settings: Settings, seconds: float) -> list[Check]:
    found = [
        Check("calendar", partial(_calendar, feed, seconds), MEND_CALENDAR) for feed in settings.calendar
    ]
    if settings.llm_url or settings.llm_model:
        found.append(Check("language model", partial(_language_model, settings, seconds), MEND_LLM))
    return found


def _calendar(feed: CalendarFeed, seconds: float) -> str | Finding:
    try:
        copy = read_copy(feed, download(feed, seconds))
    except FeedError as error:
        raise FeedError(f"{feed.label}: {error}.") from None
    if copy.unreadable:
        detail = f"{feed.label} has unreadable entries, which are skipped."
        return Finding("calendar", "warn", detail, "Download it, and `nucleate ingest` says why for each.")
    return f"{feed.label} has {len(copy.entries):,} entries."


def _language_model(settings: Settings, seconds: float) -> str:
    """Only a connection is made, since a question would cost tokens."""
    if not (settings.llm_url and settings.llm_model):
        raise NucleateError("Only one of NUCLEATE_LLM_URL and NUCLEATE_LLM_MODEL is set.")
    url = urlsplit(settings.llm_url)
    try:
        socket.create_connection(
            (url.hostname, url.port or (443 if url.scheme == "https" else 80)), seconds
        ).close()
    except OSError as error:
        raise NucleateError(f"{url.netloc} takes no connection ({type(error).__name__}).") from None
    return f"{url.netloc} takes connections. The key and the model's name were not tried."
