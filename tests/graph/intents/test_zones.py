"""Whose zone a space takes, and what follows when a guess gives way to it."""

from datetime import UTC, date, datetime, timedelta

import pytest

from nucleate import Memory
from nucleate.graph.intents import deadlines
from tests.commands import nucleate

TOKYO, LOS_ANGELES, LISBON = "Asia/Tokyo", "America/Los_Angeles", "Europe/Lisbon"
MONDAY = "2025-06-09T20:30:00Z"
"""It is 13:30 in Los Angeles, and 05:30 on Tuesday in Tokyo."""

BEANS = "remind me tomorrow at 9am to water the beans"
PILLS = "remind me every day at 9am to take the pills"


def moment(text):
    return datetime.fromisoformat(text)


def say(memory, text, at=MONDAY, space="ada", **fields):
    return memory.publish({"type": "chat", "space": space, "at": at, "text": text} | fields)


def book(memory, uid, **fields):
    entry = {"type": "calendar", "space": "ada", "at": "2025-06-09T20:00Z", "uid": uid, "title": uid}
    return memory.publish(entry | fields)


def only(memory, space="ada"):
    (intent,) = memory.intents(space)
    return intent


def zone_of(memory, space="ada"):
    configuration = memory.configure(space)
    return configuration.timezone, configuration.timezone_guessed


def nudged(memory, start, hours):
    """The full hours, in UTC, at which a nudge is sent."""
    ticks = (moment(start) + timedelta(hours=each) for each in range(hours))
    return [
        f"{tick:%d %H}" for tick in ticks for signal in memory.advance("ada", tick).signals if signal.nudge
    ]


@pytest.fixture
def in_tokyo(machine_in, tmp_path):
    machine_in(TOKYO)
    with Memory(tmp_path / "tokyo") as opened:
        yield opened


def test_the_machines_zone_is_a_guess_that_adds_no_event(in_tokyo):
    assert zone_of(in_tokyo) == (None, False)
    assert in_tokyo.spaces() == []
    assert say(in_tokyo, BEANS, id="e1").accepted == ["e1"]
    intent = only(in_tokyo)
    assert (intent.due, intent.zone_guessed) == (moment("2025-06-11T09:00+09:00"), True)
    assert TOKYO in intent.why
    assert zone_of(in_tokyo) == (TOKYO, True)
    assert in_tokyo.configure("ada").quiet_hours == "22:00-08:00"
    assert [each.events for each in in_tokyo.spaces()] == [1]
    assert [node["event_id"] for node in in_tokyo.export("ada")["nodes"] if node["type"] == "event"] == ["e1"]


def test_a_refold_or_a_restore_on_another_machine_gives_the_same_memory(in_tokyo, machine_in, tmp_path):
    say(in_tokyo, BEANS)
    graph = in_tokyo.export("ada")
    in_tokyo.save("ada", tmp_path / "saved")
    machine_in(LOS_ANGELES)
    with Memory(tmp_path / "tokyo") as moved, Memory(tmp_path / "other") as other:
        moved.rebuild("ada")
        assert other.feedback("ada", "i-none", "done").rejected
        other.restore(tmp_path / "saved")
        assert moved.export("ada") == other.export("ada") == graph
        say(other, "the soil is dry")
        assert zone_of(other) == (TOKYO, True)


def test_an_erased_space_is_empty_and_is_guessed_afresh(in_tokyo):
    in_tokyo.configure("ada", timezone=LISBON)
    in_tokyo.erase("ada")
    assert (in_tokyo.spaces(), zone_of(in_tokyo)) == ([], (None, False))
    say(in_tokyo, BEANS)
    assert zone_of(in_tokyo) == (TOKYO, True)


@pytest.mark.parametrize("zone", ["UTC", "Etc/UTC", "XYZ-3", "Nowhere/Land"])
def test_a_machine_in_utc_or_in_no_named_zone_gives_no_guess(machine_in, tmp_path, zone):
    machine_in(zone)
    with Memory(tmp_path) as memory:
        say(memory, BEANS)
        assert (zone_of(memory), only(memory).due) == ((None, False), moment("2025-06-10T09:00Z"))


@pytest.mark.parametrize(
    ("at", "due", "zone"),
    [
        ("2025-06-09T10:00+02:00", "2025-06-10T09:00+02:00", None),
        ("2025-06-09T10:00+09:00", "2025-06-10T09:00+09:00", TOKYO),
    ],
)
def test_the_owners_offset_outranks_the_guess(in_tokyo, at, due, zone):
    say(in_tokyo, BEANS, at)
    assert (only(in_tokyo).due, in_tokyo.configure("ada").timezone) == (moment(due), zone)


def test_a_guess_replaces_no_known_zone(in_tokyo):
    say(in_tokyo, "hello", timezone=LISBON)
    in_tokyo.publish({"type": "configure", "space": "ada", "timezone": TOKYO, "guessed": True})
    say(in_tokyo, BEANS)
    assert (zone_of(in_tokyo), only(in_tokyo).due) == ((LISBON, False), moment("2025-06-10T09:00+01:00"))


def test_only_the_owner_gives_the_space_its_zone(either, space):
    either.configure(space, owner="Ada")
    common = {"space": space, "at": MONDAY, "timezone": TOKYO}
    either.publish(
        [
            common | {"type": "chat", "text": "greetings", "role": "other"},
            common | {"type": "chat", "text": "lovely here", "speaker": "Kenji"},
            common | {"type": "chat", "text": "noted", "role": "assistant"},
            common | {"type": "calendar", "uid": "u", "start": "2025-06-20T10:00", "attendees": ["Ada"]},
            common | {"type": "tick"},
        ]
    )
    say(either, BEANS, space=space)
    assert (zone_of(either, space), only(either, space).due) == ((None, False), moment("2025-06-10T09:00Z"))
    signals = say(either, "good morning", space=space, speaker="Ada", timezone=LOS_ANGELES).signals
    assert zone_of(either, space) == (LOS_ANGELES, False)
    assert [(each.type, each.node.due) for each in signals] == [
        ("intent.updated", moment("2025-06-10T09:00-07:00"))
    ]


def test_a_calendars_zone_is_a_guess_below_the_machines(memory, machine_in, tmp_path):
    book(memory, "Bank holiday", start="2025-06-20", timezone=LISBON)
    assert zone_of(memory) == (LISBON, True)
    machine_in(TOKYO)
    with Memory(tmp_path / "tokyo") as other:
        book(other, "Bank holiday", start="2025-06-20", timezone=LISBON)
        assert zone_of(other) == (TOKYO, True)


def test_a_strangers_time_is_theirs_and_the_nudge_is_by_the_owners_clock(memory):
    asked = "Could you send me the report by 5pm tomorrow?"
    say(memory, asked, role="other", speaker="Kenji", timezone=TOKYO)
    memory.configure("ada", timezone=LISBON)
    due = only(memory).due
    assert due == moment("2025-06-11T17:00+09:00")
    (nudge,) = [each.nudge for each in memory.advance("ada", due).signals if each.nudge]
    assert (nudge.timezone, "today at 09:00" in nudge.text) == (LISBON, True)


SAID = [
    BEANS,
    "remind me at 9am to ring the bank",
    "remind me in 2 hours to move the car",
    "remind me tomorrow at 3pm EST to join the webinar",
    "remind me today at 6pm to feed the cat",
    "I need to return the ladder by tomorrow",
    "I have to renew the passport by 7/8",
    "remind me every Monday at 8 to put the bins out",
    "remind me every day at 3pm EST to check the market",
    "remind me every 6 hours to use the eye drops",
    "remind me to oil the gate",
]


@pytest.mark.parametrize("zone", [LOS_ANGELES, "Australia/Sydney"])
def test_a_zone_set_afterwards_gives_what_it_would_have_given_at_first(in_tokyo, zone):
    def outcome(space):
        intent = only(in_tokyo, space)
        woken = in_tokyo._backend.reader.meta(space).wake_at
        return intent.due, intent.all_day, intent.rule, intent.zone_guessed, intent.why, woken

    for number, text in enumerate(SAID):
        first, later = f"first {number}", f"later {number}"
        in_tokyo.configure(first, timezone=zone)
        for space in (first, later):
            say(in_tokyo, text, space=space)
        in_tokyo.configure(later, timezone=zone)
        assert outcome(later) == outcome(first), text


def test_a_time_that_was_over_only_in_the_guessed_zone_becomes_the_deadline(memory):
    say(memory, "remind me today at 6pm to feed the cat")
    assert only(memory).due is None
    memory.configure("ada", timezone=LOS_ANGELES)
    assert nudged(memory, "2025-06-09T21:00Z", 24) == ["10 01"]


def test_a_postponement_is_read_again_as_of_when_it_was_said(memory):
    say(memory, "need to return the ladder by wednesday", "2025-06-02T09:00Z")
    say(memory, "ladder can wait till tomorrow", "2025-06-04T20:00Z")
    memory.configure("ada", timezone=TOKYO)
    assert only(memory).due == moment("2025-06-06T23:59+09:00")


@pytest.mark.parametrize(
    ("zone", "set_at", "sent"),
    [
        ("Asia/Dubai", "2025-06-10T07:00Z", ["10 08"]),
        ("Asia/Dubai", "2025-06-10T10:00Z", []),
        (LOS_ANGELES, "2025-06-10T10:00Z", ["10 16"]),
    ],
    ids=["past and unsent", "past and sent", "sent too early"],
)
def test_a_moved_reminder_is_neither_lost_nor_repeated_for_nothing(memory, zone, set_at, sent):
    say(memory, BEANS, "2025-06-09T12:00Z")
    memory.advance("ada", moment(set_at))
    memory.configure("ada", timezone=zone)
    assert nudged(memory, (moment(set_at) + timedelta(hours=1)).isoformat(), 12) == sent


@pytest.mark.parametrize(("zone", "sent"), [(TOKYO, ["12 00", "13 00"]), (LOS_ANGELES, ["11 16", "12 16"])])
def test_a_routine_under_way_goes_on_by_the_new_clock(memory, zone, sent):
    say(memory, PILLS)
    for day in (10, 11):
        memory.advance("ada", datetime(2025, 6, day, 9, tzinfo=UTC))
    memory.configure("ada", timezone=zone)
    assert nudged(memory, "2025-06-11T10:00Z", 44) == sent


@pytest.mark.parametrize(
    ("given", "due"),
    [
        (moment("2025-06-12T09:00"), "2025-06-12T09:00+09:00"),
        (date(2025, 6, 12), "2025-06-12T23:59+09:00"),
        (datetime(2025, 6, 12, 9, tzinfo=UTC), "2025-06-12T09:00Z"),
    ],
)
def test_times_from_feedback_move_unless_they_have_an_offset(memory, given, due):
    say(memory, BEANS)
    memory.feedback("ada", only(memory).id, "modify", due=given)
    memory.feedback("ada", only(memory).id, "snooze", until=given)
    memory.configure("ada", timezone=TOKYO)
    intent = only(memory)
    assert (intent.due, intent.snoozed_until) == (moment(due), moment(due.replace("23:59", "09:00")))
    assert "time zone" not in intent.why


@pytest.mark.parametrize(
    ("answer", "until"), [("tomorrow", "2025-06-11T09:00+09:00"), ("in an hour", "2025-06-10T10:05Z")]
)
def test_a_snooze_in_words_is_read_again(memory, answer, until):
    say(memory, BEANS)
    memory.advance("ada", only(memory).due)
    say(memory, answer, "2025-06-10T09:05Z")
    memory.configure("ada", timezone=TOKYO)
    assert only(memory).snoozed_until == moment(until)


def test_floating_entries_and_what_hangs_on_them_follow(in_tokyo):
    book(in_tokyo, "Dentist", start="2025-06-12T10:00")
    book(in_tokyo, "Flight", start="2025-06-12T18:00Z")
    book(in_tokyo, "Pay the rent", kind="todo", due="2025-06-13T12:00")
    book(in_tokyo, "File the return", kind="todo", due="2025-06-14T12:00Z")
    say(in_tokyo, "I need to fill in the insurance form before the dentist")
    day = date(2025, 6, 12), date(2025, 6, 13)
    assert [each.start for each in in_tokyo.agenda("ada", *day)] == [moment("2025-06-12T10:00+09:00")]
    in_tokyo.configure("ada", timezone=LISBON)
    dentist = moment("2025-06-12T10:00+01:00")
    assert [each.start for each in in_tokyo.agenda("ada", *day)] == [dentist, moment("2025-06-12T18:00Z")]
    assert [each.due for each in in_tokyo.intents("ada")] == [
        dentist,
        moment("2025-06-13T12:00+01:00"),
        moment("2025-06-14T12:00Z"),
    ]


@pytest.mark.parametrize(
    ("text", "due"),
    [
        (BEANS, "2025-06-11T09:00+09:00"),
        ("remind me at 9 to ring the bank", "2025-06-10T09:00+09:00"),
        (PILLS, "2025-06-10T09:00+09:00"),
        ("remind me in 2 hours to move the car", "2025-06-09T22:30Z"),
        ("I need to return the ladder by tomorrow", "2025-06-11T23:59+09:00"),
    ],
)
def test_an_intent_that_was_stored_without_its_words_follows_too(memory, monkeypatch, text, due):
    read = deadlines.deadline_among
    with monkeypatch.context() as patch:
        patch.setattr(deadlines, "deadline_among", lambda *given: read(*given)._replace(phrase=None))
        say(memory, text)
    memory.configure("ada", timezone=TOKYO)
    assert (only(memory).due, only(memory).zone_guessed) == (moment(due), False)


def test_a_space_with_no_zone_takes_the_guess_with_its_next_message(memory, machine_in, tmp_path):
    say(memory, BEANS)
    machine_in(TOKYO)
    with Memory(tmp_path / "memory") as reopened:
        (signal,) = say(reopened, "good morning").signals
    assert (signal.node.due, signal.node.zone_guessed) == (moment("2025-06-11T09:00+09:00"), True)


def test_a_deadline_keeps_its_moment_when_the_owner_moves(memory):
    say(memory, BEANS, timezone=LISBON)
    memory.configure("ada", timezone=TOKYO)
    assert only(memory).due == moment("2025-06-10T09:00+01:00")


def test_the_commands_use_the_machines_zone_and_leave_it_a_guess(memory, machine_in, tmp_path):
    machine_in(TOKYO)
    env, chat = {"NUCLEATE_DATA": str(tmp_path / "memory")}, tmp_path / "WhatsApp Chat with Tom.txt"
    chat.write_text(f"19/06/2025, 08:30 - Ada: {BEANS}\n19/06/2025, 08:31 - Tom: nice weather\n")
    assert f"read as {TOKYO}" in nucleate("ingest", chat, "--me", "Ada", env=env).stderr
    assert f"{TOKYO}, a guess" in nucleate("setup", env=env).stdout
    intent = only(memory, "default")
    assert intent.due == moment("2025-06-20T09:00+09:00")
    nucleate("feedback", intent.id, "modify", "--due", "christmas eve at 9am", env=env)
    nucleate("setup", "--timezone", LISBON, env=env)
    due = only(memory, "default").due
    assert f"{due:%m-%d %H:%M%z}" == "12-24 09:00+0000"


def test_a_routine_that_was_expired_when_the_zone_became_known_resumes_in_it(memory):
    say(memory, PILLS)
    memory.advance("ada")
    assert [
        each.type for each in memory.publish({"type": "configure", "space": "ada", "timezone": TOKYO}).signals
    ] == []
    (expired,) = memory.intents("ada", status="expired")
    memory.feedback("ada", expired.id, "accept")
    assert (f"{only(memory).due:%H:%M%z}", only(memory).zone_guessed) == ("09:00+0900", False)


def move(memory, zone):
    return memory.publish({"type": "configure", "space": "ada", "timezone": zone}).signals


@pytest.mark.parametrize(
    ("home", "hours", "zones", "expected"),
    [
        (LISBON, 10, [LOS_ANGELES], ["10 16", "11 16", "12 16"]),
        (LISBON, 14, [LOS_ANGELES], ["10 08", "11 16", "12 16"]),
        (LISBON, 14, ["America/New_York", LOS_ANGELES], ["10 08", "11 16", "12 16"]),
        (LISBON, 14, [LOS_ANGELES, LISBON], ["10 08", "11 08", "12 08"]),
        (LISBON, 34, [TOKYO], ["10 08", "11 07", "12 00"]),
        (LISBON, 14, [TOKYO], ["10 08", "11 00", "12 00"]),
        (LOS_ANGELES, 30, [TOKYO], ["10 16", "11 03", "12 00"]),
        (TOKYO, 6, [LOS_ANGELES], ["10 00", "11 16", "12 16"]),
    ],
)
def test_a_routine_follows_an_owner_who_moves_and_each_day_is_nudged_once(
    memory, home, hours, zones, expected
):
    say(memory, PILLS, timezone=home)
    start = moment("2025-06-09T21:00Z")
    sent = nudged(memory, start.isoformat(), hours)
    for zone in zones:
        assert [each.type for each in move(memory, zone)] == ["intent.updated"]
    assert sent + nudged(memory, (start + timedelta(hours=hours)).isoformat(), 72 - hours) == expected
    before = only(memory)
    memory.rebuild("ada")
    assert only(memory) == before


def test_a_report_after_a_move_west_finishes_the_occurrence_that_was_nudged(memory):
    say(memory, PILLS, timezone=LISBON)
    assert nudged(memory, "2025-06-10T08:00Z", 1) == ["10 08"]
    move(memory, LOS_ANGELES)
    say(memory, "I took the pills", at="2025-06-10T08:10Z")
    assert only(memory).due == moment("2025-06-11T09:00-07:00")


@pytest.mark.parametrize(
    "text", ["remind me every Tuesday at 3pm EST to call Bo", "remind me every 2 hours to drink water"]
)
def test_a_routine_that_is_not_on_the_owners_clock_stays(memory, text):
    say(memory, text, timezone=LISBON)
    before = only(memory)
    assert (move(memory, TOKYO), only(memory)) == ([], before)


def test_a_routine_keeps_its_own_zone_when_one_occurrence_is_moved(memory):
    say(memory, "remind me every Tuesday at 3pm EST to call Bo", timezone=LISBON)
    move(memory, TOKYO)
    moved = {"intent": only(memory).id, "verdict": "modify", "due": "2025-06-11T08:00"}
    memory.publish({"type": "feedback", "space": "ada", "at": MONDAY} | moved)
    assert nudged(memory, "2025-06-10T18:00Z", 7 * 24 + 3) == ["10 23", "17 20"]


def test_a_repeating_to_do_stays_when_the_owner_moves(memory):
    move(memory, LISBON)
    book(memory, "pills", kind="todo", due="2025-06-10T09:00", rrule="FREQ=DAILY")
    move(memory, TOKYO)
    assert only(memory).due == moment("2025-06-10T09:00+01:00")
