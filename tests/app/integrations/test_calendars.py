"""A calendar that is followed at a secret address, served by a mock on loopback."""

import asyncio
import logging
import socket
import threading
import traceback
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from nucleate import Memory, Settings
from nucleate.integrations.calendar_feed import FeedError, download
from nucleate.integrations.calendars import CalendarFollower
from nucleate.service import tasks
from nucleate.service.service import Service
from nucleate.settings import CalendarFeed, SettingsError
from tests.app.importers.calendars import calendar, entry
from tests.commands import eventually

SECRET = "private-7f3a9c"
JUNE = datetime(2025, 6, 1, tzinfo=UTC), datetime(2025, 7, 1, tzinfo=UTC)


def meeting(uid, *lines, day=3, stamp="20250501T080000Z"):
    when = f"DTSTART:202506{day:02}T140000Z"
    return entry(f"UID:{uid}", f"DTSTAMP:{stamp}", when, f"SUMMARY:{uid.title()}", *lines)


class Host(BaseHTTPRequestHandler):
    def do_GET(self):
        status, headers, body = self.server.pages[self.path.rpartition("/")[2]]
        self.server.logins.append(self.headers["Authorization"])
        self.send_response(status, f"About {self.path}")
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def host():
    with HTTPServer(("127.0.0.1", 0), Host) as server:
        server.pages, server.logins = {}, []
        server.url = f"http://127.0.0.1:{server.server_port}/{SECRET}/"
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        yield server
        server.shutdown()


def feed_at(host, name="home"):
    return CalendarFeed(url=host.url + name, space="ada", name=name)


def refresh(memory, host, *entries, name="home", beside=()):
    """Each call has a new follower, so nothing can be remembered outside the space."""
    host.pages[name] = 200, {}, calendar(*entries)
    feeds = [feed_at(host, each) for each in (name, *beside)]
    receipt = CalendarFollower(memory, feeds).refresh(feeds[0])
    assert not receipt.rejected + receipt.repeated
    return len(receipt.accepted)


def agenda(memory):
    return [(item.title, item.start.day) for item in memory.agenda("ada", *JUNE)]


def test_a_missing_entry_is_cancelled_and_one_that_comes_back_is_restored(memory, host):
    own = {"type": "calendar", "space": "ada", "uid": "own", "title": "Own", "start": "2025-06-20"}
    memory.publish(own)
    dentist, choir = meeting("dentist", "SEQUENCE:4", day=7), meeting("choir", day=5)
    assert refresh(memory, host, dentist, choir) == 2
    for _ in range(2):
        assert [refresh(memory, host, choir), refresh(memory, host, choir)] == [1, 0]
        assert agenda(memory) == [("Choir", 5), ("Own", 20)]
        assert [refresh(memory, host, dentist, choir), refresh(memory, host, dentist, choir)] == [1, 0]
        assert agenda(memory) == [("Choir", 5), ("Dentist", 7), ("Own", 20)]


def test_what_a_server_drops_for_its_age_stays_but_a_series_that_goes_on_does_not(memory, host):
    course, gym = meeting("course", "RRULE:FREQ=DAILY;COUNT=2"), meeting("gym", "RRULE:FREQ=YEARLY", day=1)
    choir = meeting("choir", day=20)
    refresh(memory, host, gym, course, meeting("dentist", day=9), choir)
    assert [refresh(memory, host, choir), refresh(memory, host)] == [1, 0]
    assert agenda(memory) == [("Course", 3), ("Course", 4), ("Dentist", 9), ("Choir", 20)]


def test_new_stamps_add_no_event_even_after_a_restart_and_a_rebuild(tmp_path, host):
    guests = ["ATTENDEE:mailto:a@example.org", "ATTENDEE:mailto:b@example.org"]
    for hours, expected in enumerate([1, 0, 0]):
        stamp = f"{datetime.now(UTC) + timedelta(hours=30 + hours):%Y%m%dT%H%M%SZ}"
        guests.reverse()
        with Memory(tmp_path) as memory:
            assert (
                refresh(memory, host, meeting("dentist", "DESCRIPTION:Floss", *guests, stamp=stamp))
                == expected
            )
            memory.rebuild("ada")


def test_a_change_wins_though_its_stamps_say_that_it_is_older(memory, host):
    refresh(memory, host, meeting("dentist", "SEQUENCE:2"))
    refresh(memory, host, meeting("dentist", day=9, stamp="20240101T000000Z"))
    assert agenda(memory) == [("Dentist", 9)]


def test_an_exception_that_is_undone_gives_its_occurrence_back_to_the_series(memory, host):
    rule, moved = "RRULE:FREQ=WEEKLY;COUNT=2", meeting("choir", "RECURRENCE-ID:20250610T140000Z", day=12)
    refresh(memory, host, meeting("choir", rule), moved)
    assert agenda(memory) == [("Choir", 3), ("Choir", 12)]
    assert [refresh(memory, host, meeting("choir", rule)) for _ in range(2)] == [1, 0]
    assert agenda(memory) == [("Choir", 3), ("Choir", 10)]
    refresh(memory, host, meeting("choir", "RRULE:FREQ=WEEKLY;COUNT=1"))
    assert agenda(memory) == [("Choir", 3)]


def test_a_todo_that_goes_and_comes_back_closes_and_reopens_its_intent(memory, host):
    todo, statuses = entry("UID:tax", "SUMMARY:File the tax return", name="VTODO"), []
    for entries in ([todo], [], [todo]):
        refresh(memory, host, *entries)
        statuses += [intent.status for intent in memory.intents("ada", status="all")]
    assert statuses == ["open", "cancelled", "open"]


def test_two_calendars_share_an_entry_without_taking_turns_at_it(memory, host):
    def both(home, work):
        return refresh(memory, host, *home, beside=["work"]) + refresh(
            memory, host, *work, name="work", beside=["home"]
        )

    shared, review = meeting("dentist", "RRULE:FREQ=YEARLY"), meeting("review", day=5)
    assert [both([shared], [shared, review]) for _ in range(2)] == [2, 0]
    assert [both([], [shared, review]) for _ in range(2)] == [2, 0]
    assert agenda(memory) == [("Dentist", 3), ("Review", 5)]


def test_an_unreadable_entry_is_spared_and_holds_nothing_else_up(memory, host, caplog):
    refresh(memory, host, meeting("dentist"), meeting("choir", "RRULE:FREQ=YEARLY", day=5))
    refresh(memory, host, meeting("dentist", "RRULE:FREQ=SOMETIMES"))
    assert agenda(memory) == [("Dentist", 3)]
    assert "unreadable entries" in caplog.text


WHOLE = calendar(meeting("choir", day=5), meeting("dentist"))
FAILURES = [
    ((200, {}, WHOLE[: WHOLE.rindex("BEGIN:VEVENT")]), "cut off"),
    ((200, {}, WHOLE[:-40]), "cut off"),
    ((200, {"Content-Length": "9000"}, calendar()), "cut off"),
    ((200, {"Transfer-Encoding": "chunked"}, "ff\r\nBEGIN:VCALENDAR"), "cut off"),
    ((200, {}, WHOLE[: WHOLE.index("END:VEVENT")] + "END:VCALENDAR"), "damaged"),
    ((200, {"Content-Length": str(2**30)}, calendar()), "larger than"),
    ((200, {}, ""), "no calendar"),
    ((200, {}, f"<html>Sign in to see {SECRET}</html>"), "no calendar"),
    ((404, {}, calendar()), "404"),
    ((503, {}, ""), "503"),
    ((302, {"Location": "home"}, ""), "302"),
    ((302, {"Location": "ftp://127.0.0.1/home"}, ""), "less secure"),
]


def test_a_failed_download_cancels_nothing_and_its_error_keeps_the_address_secret(memory, host):
    refresh(memory, host, meeting("dentist"), meeting("choir", day=5))
    before, feed = memory.export("ada"), feed_at(host)
    for host.pages["home"], cause in FAILURES:
        with pytest.raises(FeedError, match=cause) as caught:
            CalendarFollower(memory, [feed]).refresh(feed)
        assert SECRET not in "".join(traceback.format_exception(caught.value))
    assert memory.export("ada") == before


@pytest.mark.parametrize(
    ("title", "encoding"), [("歯医者の予約", "shift_jis"), ("Café", "cp1252"), ("Café", "utf-16")]
)
def test_a_calendar_is_read_in_its_servers_encoding(memory, host, title, encoding):
    host.pages["home"] = 200, {}, calendar(meeting(title)).encode(encoding)
    CalendarFollower(memory, [feed_at(host)]).refresh(feed_at(host))
    assert agenda(memory) == [(title, 3)]


def test_a_refusing_or_silent_server_is_named_as_the_cause():
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        feed = CalendarFeed(url=f"http://127.0.0.1:{server.getsockname()[1]}/{SECRET}")
        with pytest.raises(FeedError, match="refused the connection"):
            download(feed)
        server.listen()
        with pytest.raises(FeedError, match="did not answer in time"):
            download(feed, 0.05)


def test_a_login_in_the_address_is_sent_but_does_not_follow_a_redirect(memory, host):
    host.pages = {"old": (301, {"Location": "new"}, ""), "new": (200, {}, WHOLE)}
    feed = CalendarFeed(url=host.url.replace("//", "//ada:p%40ss@") + "old", space="ada")
    assert len(CalendarFollower(memory, [feed]).refresh(feed).accepted) == 2
    assert host.logins == ["Basic YWRhOnBAc3M=", None]


def test_it_runs_through_a_failure_until_stopped_and_logs_no_address(memory, host, caplog, monkeypatch):
    monkeypatch.setattr("nucleate.integrations.calendars.RETRY_SECONDS", 0.01)
    caplog.set_level(logging.DEBUG)
    host.pages["home"] = 500, {}, ""
    follower = CalendarFollower(memory, [feed_at(host)])
    (thread := threading.Thread(target=follower.run, daemon=True)).start()
    eventually(lambda: len(host.logins) > 2)
    host.pages["home"] = 200, {}, WHOLE
    eventually(lambda: len(agenda(memory)) == 2)
    follower.stop()
    thread.join()
    assert caplog.text.count("The calendar 'home' of 'ada' was not refreshed") == 1
    assert SECRET not in caplog.text + repr(memory.export("ada"))


def test_a_server_follows_its_calendars_for_as_long_as_it_runs(tmp_path, host):
    async def serve():
        async with tasks.running(Service(settings)):
            await asyncio.to_thread(eventually, lambda: agenda(memory))

    host.pages["home"] = 200, {}, WHOLE
    settings = Settings(data=tmp_path, calendar=[feed_at(host)])
    with Memory(settings=settings) as memory:
        asyncio.run(serve())
        assert agenda(memory) == [("Dentist", 3), ("Choir", 5)]
    eventually(lambda: all(thread.name != "nucleate-calendars" for thread in threading.enumerate()))


def test_the_settings_never_show_an_address(monkeypatch):
    monkeypatch.setenv("NUCLEATE_CALENDAR", f"webcal://example.org/{SECRET}")
    assert Settings().calendar[0].url.get_secret_value() == f"https://example.org/{SECRET}"
    assert SECRET not in repr(Settings())
    for wrong in (
        f"file:///{SECRET}",
        f"http://[{SECRET}]/",
        f"https://host:{SECRET}/",
        f'[{{"url": "{SECRET}',
    ):
        with pytest.raises(SettingsError, match="calendar") as caught:
            Settings(calendar=wrong)
        assert SECRET not in str(caught.value)
