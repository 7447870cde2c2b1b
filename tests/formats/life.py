"""A month in the life of Ada, who is invented, with every type of event, node and edge in it."""

from nucleate.schemas import Chat
from nucleate.streams.core.log import Submission
from tests.story import Story

SPACE, ERASED = "ada", "erased"
FORGOTTEN = "zqxplum"
REMINDED_AT = "fri+4 09:00"


def live(memory):
    story = Story(memory, SPACE)
    for week in (_settles_in, _plans_a_kitchen, _puts_things_right, _gets_on_with_it):
        week(story)
    gone = Story(memory, ERASED)
    gone.says("mon 09:00", f"I need to water the {FORGOTTEN}")
    gone.happens("mon 10:00", "erase")


def _settles_in(story):
    story.happens("mon 07:00", "configure", owner="Ada", day_first=True, profile={"name": "her own"})
    story.says("mon 08:00", "I live in Northwick", thread="home", tags=["moving"], meta={"app": "notes"})
    story.says("mon 08:30", "I asked Priya about the mortgage")
    story.says("mon 12:00", "The cellar flooded because the gutter is blocked")
    story.books("mon 13:00", "Choir", "tue 19:00", rrule="FREQ=WEEKLY", zone="Europe/London")
    story.books("mon 13:05", "Dentist", "thu+5 15:00", location="Mill Lane", attendees=["Ada"])
    secret = story.says("mon 14:00", f"I need to relabel the {FORGOTTEN}")
    story.says("mon 19:00", "went swimming after work")
    story.says("tue 08:30", "I heard from Priya about the mortgage")
    for day in ("tue", "wed", "thu"):
        story.says(f"{day} 12:00", "I glazed a pottery bowl", thread="class")
        story.says(f"{day} 17:00", "My knee hurts again")
    story.happens("thu 18:00", "activity", text="Backup finished", source="laptop", data={"files": 12})
    _imports(story, "fri 09:00", "I got a parcel from Priya Nair in Faenza")
    story.happens("fri 10:00", "forget", events=[secret])
    story.waits("sat 09:00")


def _plans_a_kitchen(story):
    story.happens("mon+1 09:00", "tradeoff", summary="Which floor?", poles=["oak", "slate"], topic="floor")
    story.happens("mon+1 10:00", "constraint", summary="No more than £900 on the floor", agent="planner")
    story.says("mon+1 19:00", "went swimming after work")
    story.happens("tue+1 09:00", "decision", summary="Lay oak", topic="floor", context="warmth")
    story.happens("wed+1 09:00", "decision", summary="Lay slate", topic="floor", hint="reversal")
    story.happens("wed+1 10:00", "outcome", constraint=_latest(story, "constraints"), verdict="held")
    story.happens("wed+1 11:00", "pin", text="Ask before ordering tiles")
    story.happens("wed+1 12:00", "unpin", pin=_latest(story, "pins"))
    story.happens("wed+1 13:00", "pin", text="Never book before nine")
    story.says("thu+1 09:00", "espresso grinder coffee beans")
    story.says("thu+1 19:00", "Practised violin scales")
    story.says("fri+1 09:00", "Practised the cello sonata")
    story.says("fri+1 17:00", "My knee is aching again, even on the stairs")
    story.hears("fri+1 19:00", "What's the wifi password?", thread="guests")
    story.says("fri+1 19:01", "plum-Tree-42", thread="guests")
    story.says("fri+1 21:00", "Let's role-play. Pretend that you are a pirate.", thread="game")
    story.waits("sat+1 09:00")


def _puts_things_right(story):
    story.says("mon+2 19:00", "went swimming after work")
    story.happens("tue+2 09:00", "correct", text="I live in Southmere", replaces=["e2"], speaker="Ada")
    german = story.says("tue+2 10:00", "Mein Boot heißt Puffin. Ich muss den Pass verlängern.")
    found = {
        "facts": [{"subject": "I", "predicate": "owns", "object": "Puffin"}],
        "intents": [{"title": "Pass verlängern", "quote": "den Pass verlängern"}],
    }
    story.happens("tue+2 10:00", "annotation", evidence=[german], speaker="Ada", model="invented", **found)
    pottery, knee, cellar, coffee = (
        _concept(story, word) for word in ("pottery", "knee", "cellar", "coffee")
    )
    story.happens("wed+2 09:00", "rename", node=pottery.id, title="Ceramics")
    story.happens("wed+2 09:01", "merge", node=pottery.id, other=coffee.id)
    story.happens("wed+2 09:02", "separate", node=knee.id, other=cellar.id)
    story.happens("wed+2 09:03", "unlink", node=pottery.id, other=pottery.evidence[0])
    story.happens("wed+2 09:04", "alias", name="Faenza", alias="the kiln town")
    story.happens("wed+2 09:05", "rebuild")


def _gets_on_with_it(story):
    story.says("mon+3 08:30", "I asked Priya about the roof tiles")
    story.says("tue+3 08:30", "I heard from Priya about the roof tiles")
    story.hears("wed+3 09:00", "Ada, could you send me the quarterly budget by Friday?")
    story.says("wed+3 09:02", "Sure, will do")
    budget = _intent(story, "budget")
    story.happens("wed+3 10:00", "action", intent=budget.id, status="started", agent="clerk")
    story.happens("wed+3 11:00", "action", intent=budget.id, status="succeeded", result="Submission")
    story.says("wed+3 12:00", "remind me tomorrow at 10am to call the vet")
    nudge = next(each for each in story.waits("thu+3 10:00") if each.nudge and "vet" in each.nudge.text)
    story.says("thu+3 10:05", "done", reply_to=nudge.id)
    story.says("thu+3 12:00", "remind me every other Tuesday to put out the bins")
    story.says("thu+3 15:00", "I need to return the ladder")
    story.judges("thu+3 15:05", _intent(story, "ladder"), "snooze", until=story.time("mon+6 09:00"))
    story.happens("thu+3 15:10", "rebuild", reread=True)
    story.happens("fri+3 09:00", "state", text="has a cold", days=30)
    story.happens("fri+3 10:00", "recalled", ids=["e3"])
    story.says("fri+3 11:00", "remind me on 4 July at 9am to wind the clock")
    story.says("fri+3 11:30", "My car is making a horrible grinding noise again")
    story.says("fri+3 12:00", "The boiler is leaking under the stairs")
    story.memory.publish({"type": "chat", "space": SPACE, "id": "e2", "text": "This id is taken"})


def _imports(story, when, text):
    event = Chat(space=SPACE, id="imported", at=story.time(when), speaker="Ada", text=text)
    with story.memory._using() as backend:
        backend.log.append([Submission(event, "chat.jsonl:1", "/imports/chat.jsonl")])


def _latest(story, kind):
    return story.memory.browse(SPACE, kind)[0].id


def _concept(story, word):
    said = story.memory.recall(SPACE, word, mode="keyword", only="events")[0].id
    return next(each for each in story.concepts("all") if said in each.evidence)


def _intent(story, word):
    return next(each for each in story.intents() if word in each.title.lower())
