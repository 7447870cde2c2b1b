"""Looking for inputs that take more than linear time, by repeating a part of one."""

import gc
import re
import time
from typing import NamedTuple

GROWTH = 4
LIMIT = 9
"""Of the ratio of two times. Linear is 4, and quadratic 16."""

NOISE_SECONDS = 0.01
ENOUGH_SECONDS = 0.02
FIRST_BYTES = 250
ATTEMPTS = 4
BOUNDARIES = [re.compile(each, re.DOTALL) for each in (rb".", rb"\W", rb" ", rb"\n", rb"[{}\[\]<>,]")]
NUMBER_OR_END = re.compile(rb"\d+(?!\d)|$")


class Pump(NamedTuple):
    before: bytes
    part: bytes
    after: bytes
    numbered: bool = False
    """Each copy gets a number of its own, so that ids and names differ."""

    def sized(self, size):
        count = max(1, size // (len(self.part) + 4 * self.numbered))
        if not self.numbered:
            return self.before + self.part * count + self.after
        at = NUMBER_OR_END.search(self.part).end()
        copies = (b"%b%04d%b" % (self.part[:at], number, self.part[at:]) for number in range(count))
        return self.before + b"".join(copies) + self.after


def some_pump(data, chance):
    """The part runs between two bytes, words, lines or brackets. What follows it may be lost or spoilt."""
    cuts = sorted({0, len(data), *(found.end() for found in chance.choice(BOUNDARIES).finditer(data))})
    first = chance.randrange(len(cuts) - 1)
    start, stop = cuts[first], cuts[min(first + chance.choice([1, 1, 1, 2, 3, 5, 9, 14]), len(cuts) - 1)]
    after = chance.choice([data[stop:], data[stop:], b"\x01" + data[stop:], b""])
    return Pump(data[:start], data[start:stop], after, chance.random() < 0.25)


def _seconds(parse, data):
    """Of this process's own work, so that a busy machine matters less."""
    gc.disable()
    try:
        began = time.process_time()
        parse(data)
        return time.process_time() - began
    finally:
        gc.enable()


def outgrows(parse, pump, longest):
    """The size and the seconds at which the time has grown too fast in every attempt, if there is one."""
    size = FIRST_BYTES
    small = _seconds(parse, pump.sized(size))
    while size * GROWTH <= longest and small < ENOUGH_SECONDS:
        shorter, longer = pump.sized(size), pump.sized(size := size * GROWTH)
        large = _seconds(parse, longer)
        if large > max(NOISE_SECONDS, LIMIT * small):
            large = min(_seconds(parse, longer) for _ in range(ATTEMPTS))
            if large > max(NOISE_SECONDS, LIMIT * min(_seconds(parse, shorter) for _ in range(ATTEMPTS))):
                # A step is no trend: a reader may only now have recognized the format.
                further = _seconds(parse, pump.sized(size * 2))
                if size * 2 > longest or further > LIMIT**0.5 * large:
                    return len(longer), large
        small = large
    return None
