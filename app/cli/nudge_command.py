"""`nucleate watch --exec`: handing nudges to the user's command."""

import subprocess
from datetime import UTC, datetime
from threading import Event

from nucleate.backend import Backend
from nucleate.cli.output import inert, note
from nucleate.graph.core.ids import hash_of
from nucleate.graph.intents.nudges import deliverable
from nucleate.integrations.delivery import NUDGE, Delivery, DeliveryResult
from nucleate.schemas import Intent, Signal
from nucleate.streams.core.pages import signals_after

COMMAND_SECONDS = 60
FIRST_RETRY_SECONDS = 1.0
ANSWERED = ("done", "cancelled", "dismissed", "snoozed")


class NudgeCommand:
    """Each command line has its own cursor in the store. A new one starts at the latest signal."""

    def __init__(
        self,
        backend: Backend,
        command: str,
        space: str | None,
        after: int | None,
        stopped: Event,
        *,
        as_json: bool,
        follow: bool,
    ) -> None:
        self._backend, self._command, self._stopped, self._as_json = backend, command, stopped, as_json
        spaces = [] if space is None else [space]
        self._delivery = Delivery(
            f"exec:{hash_of(command, *spaces)}",
            spaces,
            [NUDGE],
            note,
            first_retry_seconds=FIRST_RETRY_SECONDS,
            after=after,
            defer_at_once=not follow,
        )
        self._delivery.poll(backend.store)

    def catch_up(self) -> None:
        """Run the command for each nudge that waits."""
        store = self._backend.store
        for space, seq in self._delivery.poll(store).items():
            while self._delivery.deliver(store, space, seq, self._send):
                pass

    def _send(self, body: str) -> DeliveryResult:
        if self._stopped.is_set():
            return "unavailable"
        signal = Signal.model_validate_json(body)
        if signal.nudge is None:
            return "accepted"
        nudge = deliverable(signal, datetime.now(UTC))
        stale = not nudge or (nudge != signal.nudge and self._is_superseded(signal))
        if (reason := "it is stale" if stale else self._answered(signal)) or not nudge:
            note(f"Nudge {signal.seq} of {signal.space!r} is not given to the command: {reason}.")
            return "accepted"
        signal.nudge = nudge
        return self._run(signal.model_dump_json() if self._as_json else inert(nudge.text))

    def _is_superseded(self, signal: Signal) -> bool:
        """By a later nudge for its intent, or by a new time for it."""
        if not isinstance(intent := signal.node, Intent):
            return True
        return any(
            each.nudge or (each.node.due != intent.due and not intent.rule)
            for each in signals_after(self._backend.store, signal.space, signal.seq)
            if isinstance(each.node, Intent) and each.node.id == intent.id
        )

    def _answered(self, signal: Signal) -> str | None:
        """A nudge may have waited for hours, and the user may have dealt with its intent meanwhile."""
        now = self._backend.nodes.node(signal.space, signal.node.id) if signal.node else None
        return f"its intent is {now.status}" if isinstance(now, Intent) and now.status in ANSWERED else None

    def _run(self, line: str) -> DeliveryResult:
        """The command is the user's own. The nudge, which quotes others, is never a part of it."""
        try:
            done = subprocess.run(
                self._command, shell=True, input=f"{line}\n".encode(), timeout=COMMAND_SECONDS
            )
        except subprocess.TimeoutExpired:
            note(f"The --exec command was stopped after {COMMAND_SECONDS} s, and will be tried again.")
            return "refused"
        if done.returncode:
            note(f"The --exec command exited with status {done.returncode}, and will be tried again.")
        return "refused" if done.returncode else "accepted"
