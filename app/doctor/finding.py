"""Running checks, each within a time limit."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from threading import Thread
from typing import Literal, NamedTuple

from nucleate.schemas.contract import NucleateError


@dataclass(frozen=True)
class Finding:
    check: str
    status: Literal["ok", "warn", "fail"]
    detail: str
    mend: str | None = None


class Check(NamedTuple):
    name: str
    run: Callable[[], str | Finding]
    """Returns what it found, or raises."""

    mend: str


def run_checks(checks: Sequence[Check], seconds: float) -> list[Finding]:
    """Run each in a thread, which is abandoned if it is late: the clients' own time-outs are long."""
    found = [Finding(each.name, "fail", f"No answer within {seconds:g} s.", each.mend) for each in checks]

    def run(index: int) -> None:
        found[index] = _finding(checks[index])

    threads = [Thread(target=run, args=[index], daemon=True) for index in range(len(checks))]
    deadline = time.monotonic() + seconds
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(max(deadline - time.monotonic(), 0))
    return list(found)


def _finding(check: Check) -> Finding:
    try:
        seen = check.run()
    except Exception as error:
        # Only our own messages are known to hold no secret.
        detail = str(error) if isinstance(error, NucleateError) else f"It failed ({type(error).__name__})."
        return Finding(check.name, "fail", detail, check.mend)
    return seen if isinstance(seen, Finding) else Finding(check.name, "ok", seen)
