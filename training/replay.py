"""Folding a story in memory, and collecting examples for the link network from that fold."""

from unittest.mock import patch

from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.core.pipeline import fold
from nucleate.graph.core.space import Space
from nucleate.graph.core.step import Step
from nucleate.graph.intents import matching
from nucleate.graph.intents.matching import LINK_ACTS, Link, LinkAct, Pair
from nucleate.graph.intents.nodes import OpenItem
from nucleate.language.reader.message import read_messages
from nucleate.language.text import split_words
from nucleate.schemas.decoding import validate
from training.labelled import Story
from training.learning import Example
from training.word_vectors import minilm

UNRELATED = 0


def replay(story: Story) -> Space:
    space = Space(SpaceMeta(name=story.name))
    log = [LoggedEvent.arrived(validate(fields), story.now, "story") for fields in story.events]
    chat = [logged for logged in log if logged.event.type == "chat"]
    for logged, reading in zip(chat, read_messages([each.unmasked.wording for each in chat]), strict=True):
        logged.reading = reading
    for position, logged in enumerate(log, 1):
        logged.position = position
        fold(space, logged, minilm())
    return space


def link_examples(story: Story) -> list[Example]:
    """Fold the story with its labels in place of the link network. Each pair asked about is an example.

    The open items, false ones included, are thus those that the network will meet.
    """
    examples = []

    def classify_by_labels(step: Step, pairs: list[Pair]) -> list[Link | None]:
        found: list[Link | None] = []
        message = story.messages[step.logged.id]
        for pair in pairs:
            keys, mark = _keys_of(pair.item, story), message.mark_on(*pair.clause.span)
            if mark and keys.intersection(mark.keys):
                act: LinkAct = next((each for each in LINK_ACTS if each == mark.name), "about")
                examples.append(Example(pair.features, 1 + LINK_ACTS.index(act)))
                found.append(Link(pair.clause, pair.item, act, 1.0, float(act == "postpone")))
            # A clause beside a marked one, or a passing trouble beside another, could be read either way.
            elif (mark and mark.keys) or (
                not any(keys.intersection(each.keys) for each in message.marks)
                and (keys or not pair.similarity.same_words)
            ):
                examples.append(Example(pair.features, UNRELATED))
        return found

    with patch.object(matching, "classify_pairs", classify_by_labels):
        replay(story)
    return examples


def _keys_of(item: OpenItem, story: Story) -> set[str]:
    """The labelled intents that an open item stands for: those of the mark that it was raised from."""
    for message in map(story.messages.__getitem__, item.evidence[:2]):
        shares = [
            (len({*split_words(message.text[mark.start : mark.stop])} & {*item.words}), mark.keys)
            for mark in message.clauses
        ]
        if shares and (max(shares)[0] or len(shares) == 1):
            return set(max(shares)[1])
    return set()
