"""The nudges that a caller has yet to be shown. A model cannot be woken, so tool results carry them."""

from datetime import UTC, datetime

from nucleate.graph.core.ids import hash_of
from nucleate.graph.intents.nudges import deliverable
from nucleate.language.secrets import mask
from nucleate.mcp.formatting import line
from nucleate.mcp.tool import Caller
from nucleate.schemas import Intent, Signal
from nucleate.service.pools import PooledConnection

PAGE_SIGNALS = 2000
SHOWN_AT_ONCE = 10
CLOSED_BY = ("intent.done", "intent.cancelled", "intent.expired", "intent.retracted")


def take_pending(connection: PooledConnection, caller: Caller) -> list[str]:
    """Return the nudges, and move the key's cursor past them in the store, so that none is shown twice."""
    store, fact = connection.backend.store, f"shown:{hash_of(caller.key.digest, caller.space)}"
    if int(store.fact(fact) or 0) >= connection.backend.reader.meta(caller.space).seq:
        return []
    with store.write_lock():
        cursor, latest = int(store.fact(fact) or 0), dict[str, Signal]()
        while rows := store.signals(caller.space, cursor, PAGE_SIGNALS):
            cursor = rows[-1].seq
            for row in rows:
                if row.type == "intent.nudge" or (latest and row.type.startswith("intent.")):
                    _keep_latest(Signal.model_validate_json(row.body), latest)
        waiting = sorted(latest.values(), key=lambda signal: signal.seq)
        if len(waiting) > SHOWN_AT_ONCE:
            cursor = waiting[SHOWN_AT_ONCE].seq - 1
        store.record(fact, str(cursor), replace=True)
    # A nudge that an earlier release stored is not masked yet.
    return [
        f"{line(mask(each.nudge.text))} [{each.node.id}]"
        for each in waiting[:SHOWN_AT_ONCE]
        if each.nudge and each.node
    ]


def _keep_latest(signal: Signal, latest: dict[str, Signal]) -> None:
    """An intent keeps only its latest nudge, and none once it is closed, snoozed or moved."""
    if not isinstance(intent := signal.node, Intent):
        return
    if signal.nudge:
        if nudge := deliverable(signal, datetime.now(UTC)):
            latest[intent.id] = signal.model_copy(update={"nudge": nudge})
    elif before := latest.get(intent.id):
        moved = isinstance(before.node, Intent) and before.node.due != intent.due
        if moved or signal.type in CLOSED_BY or intent.status not in ("open", "in_progress"):
            del latest[intent.id]
