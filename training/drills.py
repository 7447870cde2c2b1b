"""Short, plain stories, put together from `frames.toml` and the tasks of real ones."""

import random
import re
import tomllib
from collections.abc import Iterable, Iterator
from datetime import timedelta

from nucleate.language.lexicon import FUNCTION_WORDS, VERB_FORMS, VERBS, entries
from training.labelled import FOLDER, LabelledIntent, Story

FRAMES = tomllib.loads((FOLDER / "frames.toml").read_text("utf-8"))
DRILLS_A_STORY = 3
TASKS, DISTRACTORS = 3, 4
FOLLOW_UPS = (
    "done",
    "done",
    "cancel",
    "postpone",
    "progress",
    "about",
    "own",
    "remind",
    "question",
    "question",
)
PAUSES = [
    timedelta(minutes=1),
    timedelta(minutes=20),
    timedelta(hours=3),
    timedelta(days=1),
    timedelta(days=3),
]
UNCHANGED_IN_THE_PAST = entries("put cut set reset let read proofread")
OBJECT_END = re.compile(r" (?:for|to|at|in|on|with|from|about|before|of|and|by) .*")


def drills(stories: list[Story], more_titles: Iterable[str] = ()) -> list[Story]:
    rng = random.Random(0)
    titles = (each.title for story in stories for each in story.intents.values() if each.kind == "stated")
    tasks, made = list(filter(None, map(_slots, (*titles, *more_titles)))), []
    for template in stories * DRILLS_A_STORY:
        drill, chosen = Drill(template, rng), rng.sample(tasks, TASKS + DISTRACTORS)
        threads = [drill.task(str(key), each) for key, each in enumerate(chosen[:TASKS])]
        threads += map(drill.distractor, chosen[TASKS:])
        while threads:
            if next(thread := rng.choice(threads), "over"):
                threads.remove(thread)
        made.append(drill.story)
    return made


class Drill:
    """One generated story, in the zone and at the time of a written one."""

    def __init__(self, template: Story, rng: random.Random) -> None:
        self.story = Story(template.name, template.zone, template.now)
        self._rng = rng
        self._at = template.now - timedelta(days=40)

    def say(
        self, frames: list[str], slots: dict[str, str], mark: str | None, *, at_once: bool = False
    ) -> str:
        rng = self._rng
        self._at += PAUSES[0] if at_once else rng.choice(PAUSES)
        frame = rng.choice(frames)
        times = {name: rng.choice(each) for name, each in FRAMES["times"].items()}
        role = "other" if frame.startswith("o ") else "user"
        text = frame.removeprefix("o ").format(**times | slots)
        line = f"{role}: {{{mark}: {text}}}" if mark else f"{role}: {text}"
        self.story.add(
            f"{self._at:%Y-%m-%d %H:%M}",
            role,
            line + rng.choice(["", "", "."] * (text[-1] != "?") or [""]),
        )
        return role

    def state(self, act: str, slots: dict[str, str], key: str) -> str:
        when = self._rng.choice(FRAMES["times"]["when"])
        spans = {"do": f"{{task: {slots['do']}}}", "when": f"{{time: {when}}}"}
        return self.say(FRAMES[act], spans, f"{act} {key}")

    def task(self, key: str, slots: dict[str, str]) -> Iterator[None]:
        """Its messages, pausing between them for those of other tasks."""
        self.story.intents[key] = LabelledIntent("stated", slots["do"], None)
        first = self._rng.choice(("own", "own", "own", "remind", "request", "request"))
        if self.state(first, slots, key) == "other" and self._rng.random() < 0.6:
            self.say(FRAMES["replies"]["ack"], slots, f"ack {key}", at_once=True)
        for follow_up in self._rng.sample(FOLLOW_UPS, 2):
            act = follow_up
            yield
            if act == "question":
                self.say(FRAMES[act], slots, f"about {key}")
                act = self._rng.choice(("done", "done", "about", "cancel"))
                self.say(FRAMES["replies"][act], slots, f"{act} {key}", at_once=True)
            elif act in ("own", "remind"):
                self.state(act, slots, key)
            else:
                self.say(FRAMES[act], slots, f"{act} {key}")
            if act in ("done", "cancel"):
                return

    def distractor(self, slots: dict[str, str]) -> Iterator[None]:
        """Something that sounds like a task, or a report on one that was never on the list."""
        yield
        act = self._rng.choice(("none", "none", "none", "done", "cancel"))
        self.say(FRAMES[act], slots, None if act == "none" else f"{act} -")


def _slots(title: str) -> dict[str, str] | None:
    verb, _, rest = title.rpartition(": ")[2].partition(" ")
    things = [word for word in OBJECT_END.sub("", rest).split() if word.lower() not in FUNCTION_WORDS]
    if (verb := verb.lower()) not in VERBS or not things:
        return None
    past = _past_of(verb)
    doing = (
        past.removesuffix("ed")
        if past.endswith("ed") and not past.endswith("ied")
        else verb.removesuffix("e")
    ) + "ing"
    return {
        "do": f"{verb} {rest}",
        "did": f"{past} {rest}",
        "doing": f"{doing} {rest}",
        "verbed": past,
        "thing": things[-1],
    }


def _past_of(verb: str) -> str:
    if irregular := next((past for base, *past in VERB_FORMS if base == verb and past), None):
        return irregular[0]
    if verb in UNCHANGED_IN_THE_PAST:
        return verb
    if re.search(r"[^aeiou]y$", verb):
        return f"{verb[:-1]}ied"
    doubled = re.fullmatch(r"[^aeiou]*[aeiou][^aeiouwxy]|submit|cancel", verb)
    return verb.removesuffix("e") + (verb[-1] if doubled else "") + "ed"
