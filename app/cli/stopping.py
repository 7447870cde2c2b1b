"""Ending a command in order when the system asks it to stop."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]


def _exit(number: int) -> None:
    sys.exit(128 + number)


@contextmanager
def handling_stop(handle: Callable[[int], None] = _exit) -> Iterator[None]:
    """By default a stop unwinds the stack, so that temporary files are removed.

    A signal that is ignored, as under `nohup`, stays ignored.
    """
    numbers = [each for each in STOP_SIGNALS if signal.getsignal(each) is signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, lambda received, _: handle(received))
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
