"""The assistant repeating one of our own reminders, which must not feed on itself."""

from nucleate.graph.core.speakers import role_of
from nucleate.graph.core.step import Step
from nucleate.graph.intents.intent import StoredIntent
from nucleate.graph.intents.open_items import OpenItems
from nucleate.graph.intents.utterance import utterance_of
from nucleate.language.lexicon import root_of
from nucleate.schemas import Chat


def mark_echo(step: Step) -> None:
    """An assistant's message is an echo if it speaks of reminding, or has half of the words of an intent."""
    if not isinstance(step.event, Chat) or role_of(step.event, step.space) != "assistant":
        return
    said = utterance_of(step)
    roots = set(said.roots)
    step.is_echo = "remind" in said.text.lower() or any(
        2 * len(roots.intersection(map(root_of, matter.words))) >= len(matter.words)
        for matter in step.space.index(OpenItems).sharing(roots)
        if isinstance(matter, StoredIntent)
    )
