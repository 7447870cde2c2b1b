"""The assistant repeating one of our own reminders, which must not feed on itself."""

from nucleate.graph.intents.matters import Matters
from nucleate.graph.intents.utterance import role_of, utterance_of
from nucleate.graph.nodes.intent import StoredIntent
from nucleate.graph.step import Step, once_a_step
from nucleate.language.verbs import root_of
from nucleate.schemas import Chat


@once_a_step
def is_echo(step: Step) -> bool:
    """Whether the assistant speaks of reminding, or says at least half of the words of an intent."""
    if not isinstance(step.event, Chat) or role_of(step.event, step.space) != "assistant":
        return False
    said = utterance_of(step)
    roots = set(said.roots)
    return "remind" in said.text.lower() or any(
        2 * len(roots.intersection(map(root_of, matter.words))) >= len(matter.words)
        for matter in step.space.index(Matters).sharing(roots)
        if isinstance(matter, StoredIntent)
    )
