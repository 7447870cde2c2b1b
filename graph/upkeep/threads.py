"""Finding a thread, and the sittings that have fallen silent."""

from nucleate.graph.nodes.thread import StoredThread
from nucleate.graph.ordered import Ordered
from nucleate.graph.space import Index
from nucleate.graph.step import Step, once_a_step
from nucleate.schemas.events import BaseEvent


class Threads(Index[StoredThread]):
    of = StoredThread

    def __init__(self) -> None:
        self.by_name: dict[str, StoredThread] = {}
        self.sitting = Ordered()
        """Those with a sitting under way, by its latest event."""

    def put(self, node: StoredThread) -> None:
        self.by_name[node.title] = node
        self.sitting.place(node.id, node.sitting.last_at.timestamp() if node.sitting else None)

    def drop(self, node: StoredThread) -> None:
        del self.by_name[node.title]
        self.sitting.place(node.id, None)


def thread_name(event: BaseEvent) -> str:
    """An activity's source serves as its thread."""
    # Not `getattr`: a model takes long to find that it lacks a field.
    return vars(event).get("thread") or vars(event).get("source") or ""


@once_a_step
def thread_of(step: Step) -> StoredThread:
    name = thread_name(step.event)
    if (thread := step.space.index(Threads).by_name.get(name)) is None:
        thread = StoredThread(
            id=step.new_id(StoredThread), title=name, first_at=step.at, last_at=step.at, evidence=[]
        )
        step.cite(thread.id, thread.evidence)
        step.save(thread)
    return thread
