"""What the encoder sees in each epoch: all of the marked text, and a fresh sample of each large set."""

import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from nucleate.language.reader.reading import TASK_ACTS
from training.drills import drills
from training.examples import Example, example_of, joined, requoted
from training.labelled import Message, sentences, stories
from training.public import UNLABELLED, messages_of

ALL = 1_000_000
PUBLIC: dict[str, dict[str, int]] = {
    "topv2/train": {"task": 1500, "near": 700, "other": 500},
    "topv2/aside": {"near": 500},
    "mtop/valid": {"task": ALL, "near": ALL, "other": 600},
    "mtop/aside": {"near": 200},
    "xsid/valid": {"task": ALL, "near": ALL, "other": 500},
    "xsid/aside": {"near": 200},
    "fb_multilingual/train": {"task": 400, "near": 200, "other": 150},
    "fb_multilingual/aside": {"near": 200},
    "hinglish_top/train": {"task": 150, "near": 100, "other": 150},
    "slurp/valid": {"marked": ALL, "near": ALL, "other": 600},
    "hwu64/train": {"marked": ALL, "near": 700, "other": 600},
    "hwu64/aside": {"near": 200},
    "clinc150/train": {"marked": ALL, "near": ALL, "other": 800},
    "todo_titles/train": {"task": ALL},
    "parakweet/train": {"marked": ALL, "other": ALL},
    "bc3/train": {"marked": ALL, "other": 200},
    "bc3/aside": {"marked": ALL},
    "ami/train": {"marked": ALL, "other": 200},
    "ami/aside": {"marked": ALL},
    "chat_topical/valid": {"marked": ALL, "other": 800},
    "chat_ubuntu_irc/train": {"marked": ALL, "other": 300},
    "chat_japanese/train": {"other": 300},
    "dialogue_nli/aside": {"marked": ALL, "other": 800},
    "offmychest/train": {"marked": ALL, "other": 600},
}
"""For each split, the most rows of each group that one epoch takes."""

REPEATED = {"pretend": 5, "helpdesk": 4, "recoveries": 11, "intentions": 2, "promises": 2}
"""An epoch has these files of `sentences/` so many more times, since little else is like them."""

DRILLED, JOINED, REQUOTED = 2200, 2000, 900
DRILLED_REMINDERS = 5000
"""The drills also take their tasks from this many of the reminders that people asked for."""

JOINED_CHARACTERS = 130
"""Only messages up to this long are joined or quoted."""


class Mixture:
    def __init__(self, data: Path) -> None:
        conversations = stories("train")
        again = (each for name, times in REPEATED.items() for each in [*sentences(name)] * times)
        self.written = [*sentences(), *again]
        self.told = [each for story in conversations for each in story.chat]
        self.public = defaultdict[tuple[str, str], list[Message]](list)
        for name in PUBLIC:
            for group, message in messages_of(data, name):
                self.public[name, group].append(message)
        asked = self.public["topv2/train", "task"][:DRILLED_REMINDERS]
        titles = [
            each.text[mark.start : mark.stop] for each in asked for mark in each.marks if mark.name == "task"
        ]
        self.drills = drills(conversations, titles)
        self.drilled = [each for story in self.drills for each in story.chat]

    def epoch(self, rng: random.Random) -> list[Example]:
        sampled = [
            message
            for (name, group), messages in self.public.items()
            for message in rng.sample(messages, min(len(messages), PUBLIC[name].get(group, 0)))
        ]
        plain = [*self.written, *self.told, *rng.sample(self.drilled, DRILLED), *sampled]
        messages = [*plain, *self._composed([*self.written, *sampled], rng)]
        return [example for each in messages if (example := example_of(each, rng)).rows]

    def talk(self, most: int, rng: random.Random) -> Iterator[Message]:
        """A sample of each set of people's talk, which is mostly small talk."""
        for (name, group), messages in self.public.items():
            if group == "other" and name.partition("/")[0] in UNLABELLED:
                yield from rng.sample(messages, min(len(messages), most))

    def _composed(self, messages: list[Message], rng: random.Random) -> Iterator[Message]:
        def has(message: Message, *names: str) -> bool:
            return any(mark.name in names for mark in message.marks)

        frames = [each for each in self.written if has(each, "quote")]
        short = [each for each in messages if len(each.text) <= JOINED_CHARACTERS and not has(each, "quote")]
        tasks = [each for each in short if has(each, *TASK_ACTS)]
        for _ in range(JOINED):
            parts = [rng.choice(tasks), *rng.sample(short, rng.choice((1, 1, 1, 2, 2, 5)))]
            yield joined(rng.sample(parts, len(parts)), rng)
        for _ in range(REQUOTED):
            parts = [rng.choice(tasks), *rng.sample(self.written, rng.choice((0, 0, 0, 1, 1, 2, 4)))]
            yield requoted(rng.choice(frames), rng.sample(parts, len(parts)), rng)
