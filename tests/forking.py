"""Running a command in a process of its own, forked from one that has done the slow imports already."""

import os
import runpy
import sys
from multiprocessing import get_context
from pathlib import Path
from subprocess import CompletedProcess
from tempfile import TemporaryDirectory

STREAMS = {"stdin": "rb", "stdout": "wb", "stderr": "wb"}

_forks = get_context("forkserver")
_forks.set_forkserver_preload(["nucleate.memory", "aiokafka", "neo4j", "redis", "rich.table", "typer"])


def _command(arguments, variables, cwd, folder):
    os.environ.clear()
    os.environ.update(variables)
    os.chdir(cwd)
    for number, (name, mode) in enumerate(STREAMS.items()):
        with (folder / name).open(mode) as file:
            os.dup2(file.fileno(), number)
    sys.argv, sys.stdin = ["nucleate", *arguments], os.fdopen(0, closefd=False)
    runpy.run_module("nucleate", run_name="__main__")


def run_forked(arguments, variables, stdin):
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "stdin").write_bytes(stdin)
        process = _forks.Process(target=_command, args=(arguments, variables, Path.cwd(), folder))
        process.start()
        try:
            process.join()
        finally:
            process.kill()
        printed = [(folder / each).read_bytes() for each in ("stdout", "stderr")]
        return CompletedProcess(arguments, process.exitcode, *printed)
