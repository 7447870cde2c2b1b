"""Deadlines that a calendar entry sets: "before the dentist"."""

from datetime import datetime, timedelta

from nucleate.graph.calendar.entries import Entries, roots_of
from nucleate.graph.core.space import Index
from nucleate.graph.core.step import Step
from nucleate.graph.intents.deadlines import Deadline, set_deadline
from nucleate.graph.intents.intent import StoredIntent
from nucleate.language.lexicon import EMPTY_WORDS, PHRASES
from nucleate.language.text import split_words
from nucleate.schemas import EdgeType

NAME_WORDS = 3
HORIZON = timedelta(days=120)
LOOSE_LINKS = ("for", "by")
"""These often name no deadline, so they wait for no entry that the calendar lacks."""


class Anchored(Index[StoredIntent]):
    """Intents by the entry that they follow or are, and by the words of the one that they wait for."""

    of = StoredIntent

    def __init__(self) -> None:
        self._by_key: dict[tuple[str, str], dict[str, StoredIntent]] = {}
        self._keys: dict[str, list[tuple[str, str]]] = {}

    def put(self, node: StoredIntent) -> None:
        self.drop(node)
        keys = [("todo", node.todo)] if node.todo else []
        if node.matchable:
            keys += (
                [("anchor", node.anchor)] if node.anchor else [("word", root) for root in node.anchor_words]
            )
        for key in keys:
            self._keys.setdefault(node.id, []).append(key)
            self._by_key.setdefault(key, {})[node.id] = node

    def drop(self, node: StoredIntent) -> None:
        for key in self._keys.pop(node.id, ()):
            self._by_key[key].pop(node.id, None)

    def having(self, kind: str, *values: str) -> list[StoredIntent]:
        found = {key: node for value in values for key, node in self._by_key.get((kind, value), {}).items()}
        return [found[key] for key in sorted(found)]


def anchor(step: Step, intent: StoredIntent, statement: str) -> None:
    """Tie the intent to the coming entry that the statement names, or to one so named that comes later."""
    at = 0
    while found := PHRASES["anchor"].search(statement, at):
        at = found.start("name")
        named = [word for word in split_words(found["name"]) if word not in EMPTY_WORDS][:NAME_WORDS]
        roots = roots_of(" ".join(named))
        if uid := step.space.index(Entries).named(roots, step.at, step.at + HORIZON):
            follow(step, intent, uid, step.at)
            return
        if found["link"].lower() not in LOOSE_LINKS:
            intent.anchor_words = tuple(sorted(roots))


def follow(step: Step, intent: StoredIntent, uid: str, since: datetime) -> bool:
    """Take the deadline from the entry's first occurrence after `since`, and say whether it changed."""
    entries = step.space.index(Entries)
    coming = entries.first_after(uid, since)
    intent.anchor, intent.anchor_words, intent.anchored_at = uid, (), since
    if coming is None:
        return set_deadline(step, intent, None)
    step.link(entries.node_of(coming).id, EdgeType.DEADLINE_FOR, intent.id)
    due = coming.start.date() if coming.all_day else coming.start
    return set_deadline(step, intent, Deadline(due, by=True, text=coming.entry.title))
