"""A worker's garbage collection. Python's own would walk every loaded space, at moments of its choosing."""

import asyncio
import gc
import sys
from itertools import count

ROUND_SECONDS = 0.25
"""Each round walks only what was made since the last, so a short round is a short pause."""

ROUNDS_A_CENSUS = 2400
"""Ten minutes: a walk of everything stops all partitions, and finds little."""

FULL_GROWTH = 1.25
"""Spaces hold no cycles, and eviction frees them. So all is walked only when the heap has grown this much."""


async def collect() -> None:
    gc.collect()
    gc.freeze()
    gc.disable()
    try:
        blocks = sys.getallocatedblocks()
        for number in count(1):
            await asyncio.sleep(ROUND_SECONDS)
            gc.collect(1)
            if number % ROUNDS_A_CENSUS == 0 and sys.getallocatedblocks() > FULL_GROWTH * blocks:
                gc.collect()
                blocks = sys.getallocatedblocks()
    finally:
        gc.enable()
