from datetime import date, datetime, timedelta

import pytest


def agenda(story, first, last):
    return [
        (each.title, story.when(each.start))
        for each in story.memory.agenda("ada", story.day(first), story.day(last))
    ]


def test_the_agenda_has_recurrences_with_their_exceptions_in_order(story):
    story.books("mon 08:00", "Choir", "tue 19:00", rrule="FREQ=WEEKLY", exdates=[story.time("tue+1 19:00")])
    story.books("mon 08:01", "Choir", "wed+2 18:00", recurrence_id=story.time("tue+2 19:00"))
    story.books("mon 08:02", "Fair", "sat")
    story.books("mon 08:03", "Dentist", "thu 10:00")
    story.books("mon 08:04", "Dentist", "thu 10:00", status="cancelled")
    expected = [
        ("Choir", "tue 19:00"),
        ("Fair", "sat 00:00"),
        ("Choir", "wed+2 18:00"),
        ("Choir", "tue+3 19:00"),
    ]
    assert agenda(story, "mon", "mon+4") == expected


def test_an_endless_rule_is_read_far_ahead_and_too_long_a_span_is_refused(story):
    story.books("mon 08:00", "Ping", "mon 09:00", rrule="FREQ=MINUTELY")
    assert len(story.memory.agenda("ada", date(2500, 1, 1), date(2500, 1, 2))) == 24 * 60
    with pytest.raises(ValueError, match="shorter"):
        story.memory.agenda("ada", date(2025, 1, 1), date(2500, 1, 1))


def test_entries_read_before_the_zone_was_known_move_into_it(memory):
    entry = {"type": "calendar", "space": "ada", "uid": "u", "title": "Tea", "start": "2025-06-03T16:00"}
    memory.publish(entry)
    memory.configure("ada", timezone="Asia/Tokyo")
    (tea,) = memory.agenda("ada", date(2025, 6, 3), date(2025, 6, 4))
    assert tea.start == datetime.fromisoformat("2025-06-03T16:00+09:00")


@pytest.mark.parametrize("entry_first", [True, False])
def test_before_the_dentist_takes_its_deadline_from_the_entry_and_follows_it(story, entry_first):
    steps = [
        lambda: story.books("mon 08:00", "Dentist appointment", "thu 15:00"),
        lambda: story.says("mon 08:00", "I need to find my insurance card before the dentist"),
    ]
    for step in steps if entry_first else steps[::-1]:
        step()
    assert story.intent().due == story.time("thu 15:00")
    story.books("tue 08:00", "Dentist appointment", "mon+1 11:00")
    assert story.intent().due == story.time("mon+1 11:00")
    story.books("wed 08:00", "Dentist appointment", "mon+1 11:00", status="cancelled")
    assert (story.intent().due, story.intent().status) == (None, "open")


def test_a_todo_is_an_intent_until_the_calendar_completes_it(story):
    todo = {"uid": "t", "kind": "todo", "title": "File the accounts", "due": story.day("fri")}
    story.happens("mon 08:00", "calendar", **todo)
    assert (story.intent().title, story.intent().due.date()) == ("File the accounts", story.day("fri"))
    closing = story.happens("tue 08:00", "calendar", **todo, status="completed")
    assert (story.intent().status, story.intent().closed_by) == ("done", closing)


def test_a_clash_is_announced_once_and_touching_entries_are_none(story):
    choir = story.books("mon 08:00", "Choir", "tue 19:00", end=story.time("tue 21:00"), rrule="FREQ=WEEKLY")
    story.books("mon 08:01", "Tea", "tue 18:00", end=story.time("tue 19:00"))
    story.books("mon 08:02", "Holiday", "tue")
    dinner = story.books("mon 08:03", "Dinner", "tue+3 20:00", end=story.time("tue+3 22:00"))
    story.books("mon 08:04", "Dinner", "tue+3 20:00", end=story.time("tue+3 22:00"), location="Ours")
    (clash,) = story.signals("calendar.clash")
    assert clash.evidence == [choir, dinner]
    assert clash.why == f'"Dinner" clashes with "Choir" on {story.day("tue+3")} at 20:00.'


def test_an_upcoming_entry_brings_its_concept_and_intent_into_the_immediate_band(story):
    for day in ("mon", "tue", "wed"):
        story.says(f"{day} 19:00", "more clay on the pottery wheel")
    story.says("wed 19:05", "I need to buy a pottery apron")
    story.says("wed 19:06", "I need to oil the gate")
    story.books("wed 19:10", "Pottery class", "mon+2 19:00")
    story.waits("mon+1 12:00")
    assert story.context().immediate == []
    story.memory.advance("ada", story.time("mon+2 19:00") - timedelta(hours=5))
    assert sorted(item.type for item in story.context().immediate) == ["concept", "intent", "time"]
    assert "apron" in story.context().to_prompt().partition("## Recent")[0]
