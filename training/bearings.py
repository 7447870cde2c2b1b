"""Examples for the network that says how a clause bears on an open matter.

Each story is folded with its labels standing in for that network, and every pair that the fold
asks about becomes an example. So the matters, false ones included, are those that it will meet.
"""

from unittest.mock import patch

from nucleate.graph.core.step import Step
from nucleate.graph.intents import matching, task_classifier
from nucleate.graph.intents.matching import ACTS, Act, Link, Pair
from nucleate.graph.intents.nodes import OpenItem
from nucleate.graph.intents.utterance import utterance_of
from nucleate.language.text import split_words
from training.classifier import Example
from training.labelled import Story
from training.replay import replay

UNRELATED = 0


def _keys_of(item: OpenItem, story: Story) -> set[str]:
    """The labelled intents that a matter stands for: those of the mark that it was founded on."""
    for message in map(story.messages.__getitem__, item.evidence[:2]):
        shares = [
            (len({*split_words(message.text[mark.start : mark.stop])} & {*item.words}), mark.keys)
            for mark in message.marks
        ]
        if shares and (max(shares)[0] or len(shares) == 1):
            return set(max(shares)[1])
    return set()


def bearing_examples(story: Story) -> list[Example]:
    examples = []

    def by_the_labels(step: Step, pairs: list[Pair]) -> list[Link | None]:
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
        patch.object(matching, "classify_pairs", by_the_labels),
        patch.object(task_classifier, "classify_statements", lambda *given: given[-1]),
    ):
        replay(story)
    return examples
