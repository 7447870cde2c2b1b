import json

from tests.app.importers.reading import events, outline, read

WALK = {
    "event_id": "1",
    "timestamp": "2025-06-09T07:00:00Z",
    "event_type": "exercise",
    "title": "Walk",
    "description": "Round the reservoir.",
    "context": {"steps": 5200},
}


def timeline(*entries, **top):
    return json.dumps({**top, "events": entries})


def test_an_entry_becomes_an_activity():
    (event,) = events(timeline(WALK, timeline_id="june", source="watch"))
    assert json.loads(event.canonical()) == {
        "type": "activity",
        "space": "default",
        "id": "june:1",
        "at": "2025-06-09T07:00:00Z",
        "text": "Walk\nRound the reservoir.",
        "tags": ["exercise"],
        "source": "watch",
        "data": {"context": {"steps": 5200}},
    }


def test_ids_repeat_for_one_timeline_and_differ_between_two():
    swim = WALK | {"title": "Swim"}
    files = [timeline(WALK, timeline_id="a"), timeline(WALK, timeline_id="b"), timeline(WALK), timeline(swim)]
    assert len({events(file)[0].id for file in files * 2}) == 4


def test_bad_entries_reject_only_themselves():
    file = timeline(
        {"title": "a"}, {"event_id": 2}, 7, WALK | {"n": float("nan")}, {"title": "b"}, timeline_id="t"
    )
    assert [what for _, what in outline(file)] == ["a", "invalid", "invalid", "not_json", "b"]


def test_a_local_timestamp_needs_a_zone():
    file = timeline(WALK | {"timestamp": "2025-06-09T07:00:00"})
    assert str(read(file)[0].event).startswith("'timestamp': ")
    assert "--timezone" in str(read(file)[0].event)
    assert events(file, timezone="Europe/Oslo")[0].at.isoformat() == "2025-06-09T07:00:00+02:00"
