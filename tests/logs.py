"""Events for tests that care about the pipeline, not about what is said."""

import json
import random
from datetime import UTC, datetime, timedelta

from nucleate.demo import demo_events

START = datetime(2019, 3, 21, 9, tzinfo=UTC)
"""Ten days before Europe's clocks change."""

THINGS = ["kettle", "ladder", "passport", "bicycle", "invoice", "boiler", "piano", "fence", "laptop", "van"]
LINES = [
    "I need to fix the {} by friday",
    "remind me tomorrow at 9am to clean the {}",
    "fixed the {}",
    "never mind the {}",
    "the {} can wait till next week",
    "the {} is making that noise again",
    "saw a lovely old {} at the market",
    "ok thanks",
    "Où est le {} ? 自転車はどこですか",
]


def chat(space, text, **fields):
    return {"type": "chat", "space": space, "text": text} | fields


def mixed_log(space, size=150, seed=7):
    """The demo, then chat, activity, entries and ticks across a clock change, some of them late."""
    chance = random.Random(seed)
    events = demo_events(START.date(), space)[: size // 3]
    at = START
    for number in range(len(events), size):
        at += timedelta(minutes=chance.choice([1, 2, 20, 400, 900]))
        thing, late = chance.choice(THINGS), timedelta(days=chance.choice([0] * 9 + [3]))
        start = at.replace(tzinfo=None) + timedelta(days=2)
        entry = {"uid": thing, "title": f"{thing} repair", "start": start, "sequence": chance.randrange(3)}
        (own,) = chance.choices(
            [
                chat(space, chance.choice(LINES).format(thing), speaker="Ines", meta={"b": 1, "a": [None]}),
                chat(space, f"could you collect the {thing} on monday?", speaker="Rui", role="other"),
                {"type": "activity", "text": f"ERROR {thing} sync timed out", "data": {"n": number / 7}},
                {"type": "calendar"} | entry | chance.choice([{}, {"rrule": "FREQ=WEEKLY"}]),
                {"type": "tick"},
            ],
            [12, 2, 2, 2, 1],
        )
        events.append(own | {"space": space, "id": f"m{number}", "at": at - late})
    return events


def as_json(event):
    return json.dumps(event, default=lambda moment: moment.isoformat())


def write_log(path, events):
    path.write_text("".join(f"{as_json(event)}\n" for event in events))
    return path
