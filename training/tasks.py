"""Examples for the network that weighs whether a statement is a task."""

from unittest.mock import patch

from nucleate.graph.core.step import Step
from nucleate.graph.intents import task_classifier
from nucleate.graph.intents.task_classifier import Statement
from nucleate.graph.intents.utterance import Utterance
from training.classifier import Example
from training.labelled import Story
from training.replay import replay


def task_examples(story: Story) -> list[Example]:
    """Of several statements inside one mark, only the likeliest is the task."""
    examples = []

    def recorded(step: Step, said: Utterance, statements: list[Statement]) -> list[Statement]:
        message, taken = story.messages[step.logged.id], set()
        for statement in sorted(statements, key=lambda each: -each.probability):
            marks = [message.mark_on(*said.spans[clause.number]) for clause in statement.clauses]
            task = next((mark for mark in marks if mark and mark.act == "new"), None)
            if not any(mark and mark.act == "maybe" for mark in marks):
                label = int(task is not None and task not in taken)
                examples.append(Example(task_classifier.features(step, said, statement, statements), label))
            taken.add(task)
        return statements

    with patch.object(task_classifier, "classify_statements", recorded):
        replay(story)
    return examples
