"""Comparing the intents that a fold raised with a story's labels."""

from collections import Counter
from collections.abc import Iterable, Iterator

from nucleate.graph.intents.nodes import StoredIntent
from training.labelled import Story
from training.replay import replay

OUTCOMES = {"done": "done", "cancel": "cancelled"}


def findings(story: Story) -> Iterator[tuple[str, bool, str]]:
    """Each thing that is counted, whether it was right, and what it was about."""
    (evidence, outcomes), raised = _labels(story), list(replay(story).every(StoredIntent))
    pairs = _paired(evidence, raised)
    for intent in raised:
        marks = [mark for event_id in intent.evidence for mark in story.messages[event_id].clauses]
        if intent in pairs.values() or not any(mark.name == "maybe" for mark in marks):
            yield "precision", intent in pairs.values(), f"{intent.title} {intent.evidence}"
    for key, labelled in story.intents.items():
        yield "recall", key in pairs, labelled.title
        if labelled.kind == "emergent":
            yield "emergent_recall", key in pairs, labelled.title
        if found := pairs.get(key):
            about = f"{labelled.title}: {found.status}, due {found.due} {found.evidence}"
            if labelled.due:
                yield (
                    "due_right",
                    bool(found.due and found.due.date() == labelled.due),
                    f"{about} {labelled.due}",
                )
            if key in outcomes:
                yield "closed_right", found.status == outcomes[key], about
            else:
                yield "left_open", found.status not in OUTCOMES.values(), about


def figures(found: Iterable[tuple[str, bool, str]]) -> dict[str, float]:
    counts = Counter((name, right) for name, right, _ in found)
    shares = {
        name: counts[name, True] / (counts[name, True] + counts[name, False]) for name, _ in sorted(counts)
    }
    shares["wrongly_closed"] = 1 - shares.pop("left_open")
    shares["f1"] = 2 / (1 / shares["precision"] + 1 / shares["recall"])
    return {name: round(share, 3) for name, share in shares.items()}


def _labels(story: Story) -> tuple[dict[str, set[str]], dict[str, str]]:
    """Each labelled intent's evidence, and how it was closed."""
    evidence: dict[str, set[str]] = {key: set() for key in story.intents}
    outcomes: dict[str, str] = {}
    for event_id, message in story.messages.items():
        for mark in message.clauses:
            for key in set(mark.keys) & evidence.keys() - outcomes.keys():
                if mark.name in OUTCOMES:
                    outcomes[key] = OUTCOMES[mark.name]
                else:
                    evidence[key].add(event_id)
    return evidence, outcomes


def _paired(evidence: dict[str, set[str]], raised: list[StoredIntent]) -> dict[str, StoredIntent]:
    """One to one, most shared evidence first. A third of ours must be the labelled intent's."""
    overlaps = [(len(ids & {*each.evidence}), key, each) for key, ids in evidence.items() for each in raised]
    pairs: dict[str, StoredIntent] = {}
    for shared, key, intent in sorted(overlaps, key=lambda each: -each[0]):
        if 3 * shared >= len(intent.evidence) and key not in pairs and intent not in pairs.values():
            pairs[key] = intent
    return pairs
