"""The whole of a node's evidence. The node itself holds only the latest."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from nucleate.graph.store.base import Store
from nucleate.schemas import Node


def absorbed_by(merges: Mapping[str, str]) -> dict[str, list[str]]:
    """For each merge target, every node that has ended up in it. `merges` has the direct targets."""
    absorbed = defaultdict(list)
    for node_id, target in sorted(merges.items()):
        while target in merges:
            target = merges[target]
        absorbed[target].append(node_id)
    return absorbed


def fill_evidence(store: Store, space: str, views: Iterable[Node], merges: Mapping[str, str]) -> None:
    """Give each view all of its events, with those of the nodes that were merged into it."""
    listing = [view for view in views if "evidence" in type(view).model_fields]
    absorbed = absorbed_by(merges)
    found = store.evidence(
        space, [each for view in listing for each in (view.id, *absorbed.get(view.id, ()))]
    )
    for view in listing:
        cited = sorted({row for each in (view.id, *absorbed.get(view.id, ())) for row in found[each]})
        setattr(view, "evidence", [event_id for _, event_id in cited])  # noqa: B010 - not every node has it
