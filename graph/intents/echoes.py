"""The assistant repeating one of our own reminders, which must not feed on itself."""

from nucleate.graph.intents.matters import Matters
from nucleate.graph.intents.utterance import role_of, utterance_of
from nucleate.graph.step import Step, once_a_step
from nucleate.language.verbs import root_of
from nucleate.schemas import Chat

LATEST_BY_WORD = 8


@once_a_step
def is_echo(step: Step) -> bool:
    """Whether the assistant speaks of reminding, or says at least half of the words of an intent."""
    if not isinstance(step.event, Chat) or role_of(step.event, step.space) != "assistant":
        return False
    said, index = utterance_of(step), step.space.index(Matters)
    roots = set(map(root_of, said.words))
    sharing = {
        each for root in roots & index.by_root.keys() for each in index.by_root[root].last(LATEST_BY_WORD)
    }
    return "remind" in said.text.lower() or any(
        hasattr(matter, "title")
        and 2 * len(roots.intersection(map(root_of, matter.words))) >= len(matter.words)
        for matter in map(index.by_id.__getitem__, sharing)
    )
