"""A reader for tests of what happens around reading, which must not depend on the packaged one."""

import re

from nucleate.language.reader.message import READER_VERSION
from nucleate.language.reader.reading import CERTAIN, Reading, Span, TaggedClause

SENTENCE = re.compile(r"[^.!?\s][^.!?]*")
UNREADABLE = "unreadable"


class ScriptedReader:
    """Finds the `tasks` that it is given, such as "oil the gate", and nothing else."""

    def __init__(self):
        self.tasks, self.version = [], READER_VERSION
        self.texts = []
        self.on_read = lambda text: None

    def __call__(self, text):
        self.texts.append(text)
        self.on_read(text)
        if UNREADABLE in text:
            raise IndexError(text)
        clauses = [
            _clause(sentence, task)
            for sentence in SENTENCE.finditer(text)
            for task in self.tasks
            if task in sentence[0]
        ]
        return Reading(self.version, tuple(clauses))


def _clause(sentence, task):
    start = sentence.start() + sentence[0].index(task)
    spans = {"task": (Span(start, start + len(task)),), "verb": (Span(start, start + task.index(" ")),)}
    act = "remind" if "remind" in sentence[0].lower() else "own"
    return TaggedClause(Span(*sentence.span()), {act: CERTAIN}, spans)
