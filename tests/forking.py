"""Running Python in a process of its own, forked from one that has done the slow imports already."""

import os
import runpy
import sys
import time
from multiprocessing import get_context
from pathlib import Path
from subprocess import CompletedProcess
from tempfile import TemporaryDirectory

STREAMS = {"stdin": "rb", "stdout": "wb", "stderr": "wb"}
SLOW_IMPORTS = [
    *("nucleate.memory", "nucleate.cli.main", "nucleate.importers.ingest", "nucleate.client"),
    *("aiokafka", "neo4j", "redis", "rich.progress", "rich.table", "pytest"),
]

_forks = get_context("forkserver")
_forks.set_forkserver_preload(SLOW_IMPORTS)


def _main(arguments, variables, cwd, folder):
    os.environ.clear()
    os.environ.update(variables)
    time.tzset()
    os.chdir(cwd)
    for number, (name, mode) in enumerate(STREAMS.items()):
        with (folder / name).open(mode) as file:
            os.dup2(file.fileno(), number)
    option, *sys.argv = arguments
    sys.stdin = os.fdopen(0, closefd=False)
    if option == "-m":
        runpy.run_module(sys.argv[0], run_name="__main__")
    else:
        exec(sys.argv[0], {"__name__": "__main__"})


def run_forked(arguments, variables, stdin=b"", cwd=None):
    """`arguments` are those of `python`: `-m MODULE …` or `-c CODE`."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "stdin").write_bytes(stdin)
        process = _forks.Process(target=_main, args=(arguments, variables, cwd or Path.cwd(), folder))
        process.start()
        try:
            process.join()
        finally:
            process.kill()
        printed = [(folder / each).read_bytes() for each in ("stdout", "stderr")]
        return CompletedProcess(arguments, process.exitcode, *printed)
