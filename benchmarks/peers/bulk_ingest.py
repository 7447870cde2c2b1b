"""Publish the events on standard input in bulk, and print the CPU seconds. It runs on any release."""

import json
import sys
from tempfile import TemporaryDirectory
from time import process_time

from nucleate import Memory

BULK = 1000

if __name__ == "__main__":
    warm, events = json.load(sys.stdin)
    with TemporaryDirectory() as folder, Memory(folder) as memory:
        memory.publish(warm)
        started = process_time()
        for start in range(0, len(events), BULK):
            memory.publish(events[start : start + BULK])
        print(process_time() - started)
