"""Folding a story in memory, and collecting examples for the link and task networks from that fold."""

from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch

from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.core.pipeline import fold
from nucleate.graph.core.space import Space
from nucleate.graph.core.step import Step
from nucleate.graph.intents import matching, task_classifier
from nucleate.graph.intents.matching import ACTS, Act, Link, Pair
from nucleate.graph.intents.nodes import OpenItem
from nucleate.graph.intents.task_classifier import Statement
from nucleate.graph.intents.utterance import Utterance, utterance_of
from nucleate.language.network import Dense, Weights
from nucleate.language.reader import acts
from nucleate.language.text import split_words
from nucleate.schemas.decoding import validate
from training.labelled import Story
from training.learning import Example
from training.vocabulary import minilm

UNRELATED = 0


def replay(story: Story) -> Space:
    space = Space(SpaceMeta(name=story.name))
    for position, fields in enumerate(story.events, 1):
        logged = LoggedEvent.arrived(validate(fields), story.now, "story")
        logged.position = position
        fold(space, logged, minilm())
    return space


@contextmanager
def using_weights(act_weights: Weights, link_weights: Weights | None = None) -> Iterator[None]:
    """Put these weights in place of the packaged ones. A network that is not given cannot be used."""
    act_reader, network = acts.ActReader(act_weights), link_weights and Dense(link_weights)
    with (
        patch.object(acts, "trained_reader", lambda: act_reader),
        patch.object(matching, "link_network", lambda: network),
        patch.object(task_classifier, "task_network", lambda: None),
    ):
        yield


def link_examples(story: Story) -> list[Example]:
    """Fold the story with its labels in place of the link network. Each pair asked about is an example.

    The open items, false ones included, are thus those that the network will meet.
    """
    examples = []

    def classify_by_labels(step: Step, pairs: list[Pair]) -> list[Link | None]:
        found: list[Link | None] = []
        message, spans = story.messages[step.logged.id], utterance_of(step).spans
        for pair in pairs:
            keys, mark = _keys_of(pair.item, story), message.mark_on(*spans[pair.clause.number])
            if mark and keys.intersection(mark.keys):
                act: Act = next((each for each in ACTS if each == mark.act), "about")
                examples.append(Example(pair.features, 1 + ACTS.index(act)))
                found.append(Link(pair.clause, pair.item, act, 1.0, float(act == "postpone")))
            # A clause beside a marked one, or a passing trouble beside another, could be read either way.
            elif (mark and mark.keys) or (
                not any(keys.intersection(each.keys) for each in message.marks)
                and (keys or not pair.similarity.same_words)
            ):
                examples.append(Example(pair.features, UNRELATED))
        return found

    with (
        patch.object(matching, "classify_pairs", classify_by_labels),
        patch.object(task_classifier, "classify_statements", lambda *given: given[-1]),
    ):
        replay(story)
    return examples


def _keys_of(item: OpenItem, story: Story) -> set[str]:
    """The labelled intents that an open item stands for: those of the mark that it was raised from."""
    for message in map(story.messages.__getitem__, item.evidence[:2]):
        shares = [
            (len({*split_words(message.text[mark.start : mark.stop])} & {*item.words}), mark.keys)
            for mark in message.marks
        ]
        if shares and (max(shares)[0] or len(shares) == 1):
            return set(max(shares)[1])
    return set()


def task_examples(story: Story) -> list[Example]:
    """An example for each statement. Of several inside one mark, only the likeliest is the task."""
    examples = []

    def record(step: Step, utterance: Utterance, statements: list[Statement]) -> list[Statement]:
        message, taken = story.messages[step.logged.id], set()
        for statement in sorted(statements, key=lambda each: -each.probability):
            marks = [message.mark_on(*utterance.spans[clause.number]) for clause in statement.clauses]
            task = next((mark for mark in marks if mark and mark.act == "new"), None)
            if not any(mark and mark.act == "maybe" for mark in marks):
                label = int(task is not None and task not in taken)
                examples.append(
                    Example(task_classifier.features(step, utterance, statement, statements), label)
                )
            taken.add(task)
        return statements

    with patch.object(task_classifier, "classify_statements", record):
        replay(story)
    return examples
