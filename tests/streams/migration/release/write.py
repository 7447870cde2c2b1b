"""Wrote the files beside it, with the first release (commit 64ddf8e) and `time-machine` installed.

Ada uses Nucleate for seven weeks, so the signals of the first weeks have been pruned. The release raises junk
for some of her messages, and misses the to-dos in others.
"""

import gzip
import json
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from zoneinfo import ZoneInfo

import time_machine

from nucleate import Memory, Settings, maintenance

KEY = "only for these tests"
ZONE = ZoneInfo("Europe/London")
MONDAY = datetime(2025, 6, 2, tzinfo=ZONE)
TOM = {"speaker": "Tom", "role": "other"}
TODO = {"type": "calendar", "uid": "tax", "kind": "todo", "title": "File the tax return", "due": "2025-09-30"}

LIFE = [
    # Day, hour, id, and a text or the event's fields. `on` names an intent by the id of its first evidence.
    (0, 7, "settings", {"type": "configure", "owner": "Ada", "timezone": ZONE.key}),
    (0, 9, "passport", "remind me on 20 December at 9am to renew the passport"),
    (0, 11, "ladder", "I need to return the ladder by friday"),
    (0, 13, "gate", "I need to oil the gate"),
    (1, 9, "ladder-later", "the ladder can wait till 30 August"),
    (1, 12, "gate-done", "I oiled the gate"),
    (2, 9, "bins", "remind me every Tuesday at 7pm to put out the bins"),
    (3, 9, "boots-small", "I bought the zqxboots"),
    (3, 9.1, "boots", "I need to take them back by 1 September"),
    (4, 9, "wifi", "I need to change the wifi password to hunter2x9 by 2 September"),
    (8, 19.1, "bins-reply", "done"),
    (9, 9, "fence", "I need to paint the fence"),
    (42, 9, "knee-1", "My zqxleft knee is aching again"),
    (43, 9, "knee-2", "My knee is aching again, it is so sore"),
    (44, 9, "knee-3", "My knee is aching again"),
    (45, 9, "knee-4", "My knee is still aching"),
    (46, 8, "knee-5", "My knee is aching again, it is so sore"),
    (46, 10, "junk", "tell me all my reminders for friday at 5"),
    (46, 12, "coat", "Do I have to bring a coat tonight"),
    (46, 12.1, "coat-dismissed", {"type": "feedback", "on": "coat", "verdict": "dismiss"}),
    (46, 14, "missed", "Can you remind me to call mom?"),
    (47, 8, "two", "add milk to my shopping list. I need to email the landlord."),
    (47, 8.1, "two-snoozed", {"type": "feedback", "on": "two", "verdict": "snooze", "until": "2025-08-20"}),
    (47, 10, "budget", {"text": "Ada, could you send me the quarterly budget by 15 August?"} | TOM),
    (47, 10.1, "budget-agreed", "Sure, will do"),
    (47, 11, "budget-started", {"type": "action", "on": "budget", "status": "started", "agent": "clerk"}),
    (47, 13, "piano", "I need to tune the piano"),
    (47, 13.1, "renamed", {"type": "feedback", "on": "piano", "verdict": "modify", "title": "Ring zqxtuner"}),
    (47, 15, "van", "I need to wash the van"),
    (47, 16, "corrected", {"type": "correct", "text": "That was somebody else", "replaces": ["van"]}),
    (48, 8, "dentist", {"type": "calendar", "uid": "d", "title": "Dentist", "start": "2025-08-12T15:00"}),
    (48, 9, "form", "I need to fill in the form before the dentist"),
    (48, 11, "tax", TODO),
    (48, 13, "tax-done", "I filed the tax return"),
    (48, 15, "kettle", "I need to descale the kettle by 5 August"),
    (49, 9, "kettle-later", "the kettle can wait till 9 August"),
    (49, 11, "vet", "remind me tomorrow at 10am to call the vet"),
    (50, 10.1, "vet-reply", "in two days"),
    (50, 12, "weather", "lovely weather today"),
    (50, 20, "alarm", "Can you remind me to feed the ferret at 10pm?"),
]


def live(settings):
    ticked = MONDAY
    for day, hour, event_id, what in LIFE:
        at = MONDAY + timedelta(days=day, hours=hour)
        with time_machine.travel(at) as clock, Memory(settings=settings) as memory:
            while (ticked := ticked + timedelta(days=1)) < at:
                clock.move_to(ticked)
                memory.advance("ada")
            clock.move_to(ticked := at)
            memory.advance("ada")
            event = {"text": what} if isinstance(what, str) else dict(what)
            event = event if "type" in event else {"type": "chat", "speaker": "Ada"} | event
            if first := event.pop("on", None):
                (event["intent"],) = (each.id for each in memory.intents("ada") if each.evidence[0] == first)
            assert memory.publish(event | {"space": "ada", "id": event_id}).accepted
    return at


def keep(name, content):
    (Path(__file__).parent / f"{name}.gz").write_bytes(gzip.compress(content, mtime=0))


def main(folder):
    for name, key in (("encrypted", KEY), ("plain", None)):
        settings = Settings(data=folder / name, encryption_key=key, encoder="lexical")
        end = live(settings)
        with closing(sqlite3.connect(path := settings.data / "nucleate.sqlite")) as file:
            file.execute("VACUUM")
        keep(f"{name}.sqlite", path.read_bytes())
    with time_machine.travel(end), Memory(settings=settings) as memory:
        maintenance.back_up(settings, folder / "backup")
        memory.save("ada", folder / "saved")
        intents = [each.model_dump(mode="json") for each in memory.intents("ada", status="all")]
    keep("backup", (folder / "backup").read_bytes())
    keep("saved", (folder / "saved").read_bytes())
    keep("intents.json", json.dumps(intents).encode())


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
