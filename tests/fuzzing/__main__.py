"""Fuzz the parsers under coverage guidance, and then pump what that found, to see that time stays linear."""

import argparse
import subprocess
import sys
import time
from hashlib import sha1
from pathlib import Path
from random import Random

from infra.files import cache_folder
from tests.fuzzing.pumping import outgrows, some_pump
from tests.fuzzing.seeds import seeds
from tests.fuzzing.targets import LONGEST, TARGETS

INPUT_BYTES = {"dates": 200, "cues": 300, "files": 4000}
HANG_SECONDS = 20


def guide(target, corpus, seconds, seed):
    """Whether nothing raised or hung."""
    flags = {
        "max_total_time": seconds,
        "seed": seed,
        "max_len": INPUT_BYTES[target],
        "timeout": HANG_SECONDS,
        "artifact_prefix": f"{corpus}-",
    }
    command = [sys.executable, "-m", "tests.fuzzing.guided", target, corpus]
    done = subprocess.run(
        [*command, *(f"-{name}={value}" for name, value in flags.items())],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
    )
    print(f"{target}:", *done.stdout.splitlines()[-30 if done.returncode else -2 :], sep="\n  ", flush=True)
    return not done.returncode


def pump(target, corpus, seconds, seed):
    """Whether nothing raised or outgrew its input. Half of the inputs are seeds, which are well formed."""
    pools = seeds(target), [data for path in sorted(corpus.iterdir()) if (data := path.read_bytes())]
    chance, deadline, tried, faults = Random(seed), time.monotonic() + seconds, 0, 0
    while time.monotonic() < deadline:
        chosen = some_pump(chance.choice(chance.choice(pools)), chance)
        tried += 1
        try:
            found = outgrows(TARGETS[target], chosen, LONGEST[target])
            fault = found and "{:,} bytes take {:.3f} s".format(*found)
        except Exception as error:
            fault = repr(error)[:200]
        if fault:
            faults += 1
            print(f"  {fault}: {chosen}", flush=True)
    print(f"  Pumped {tried:,} inputs, of which {faults} failed.", flush=True)
    return not faults


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.fuzzing", description=__doc__)
    parser.add_argument("--targets", nargs="+", choices=TARGETS, default=list(TARGETS))
    parser.add_argument("--guide", type=int, default=120, help="seconds a target (%(default)s)")
    parser.add_argument("--pump", type=int, default=120, help="seconds a target (%(default)s)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--corpus", type=Path, default=cache_folder() / "corpus", help="kept between runs")
    options, passed = parser.parse_args(), True
    for target in options.targets:
        (corpus := options.corpus / target).mkdir(parents=True, exist_ok=True)
        for data in seeds(target):
            (corpus / sha1(data).hexdigest()).write_bytes(data)
        passed &= not options.guide or guide(target, corpus, options.guide, options.seed)
        passed &= pump(target, corpus, options.pump, options.seed)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
