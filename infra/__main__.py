"""Start and stop Kafka, Neo4j, Redis, a worker, the HTTP server and the demo's producer."""

import argparse
import shlex
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from infra import stack
from infra.commands import announce
from infra.errors import InfraError

DEFAULT_FOLDER = Path(__file__).resolve().parents[1] / ".servers"


def parser() -> argparse.ArgumentParser:
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument("--folder", type=Path, default=DEFAULT_FOLDER, help="for data and logs (.servers)")
    root = argparse.ArgumentParser(prog="python -m infra", description=__doc__)
    commands = root.add_subparsers(dest="command", required=True)
    up = commands.add_parser("up", parents=[common], help="start everything, and wait until it answers")
    up.add_argument("--servers-only", action="store_true", help="start only Kafka, Neo4j and Redis")
    up.add_argument("--free-ports", action="store_true", help="use free ports, not the usual ones")
    commands.add_parser("down", parents=[common], help="stop everything, and keep the data")
    commands.add_parser("env", parents=[common], help="print the settings as export lines")
    return root


def main(arguments: Sequence[str] | None = None) -> int:
    options = parser().parse_args(arguments)
    folder: Path = options.folder.resolve()
    try:
        if options.command == "up":
            stack.up(folder, servers_only=options.servers_only, free_ports=options.free_ports)
            announce(f"Up. To point this shell at it:\n  . {shlex.quote(str(folder / stack.ENV_FILE))}")
        elif options.command == "down":
            stack.down(folder)
            announce(f"Nothing runs in {folder} now. Any data is kept.")
        else:
            print(stack.exports(folder), end="")
    except (InfraError, OSError) as error:
        announce(str(error))
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return 0


if __name__ == "__main__":
    # So that a terminated `up` stops what it had started, as an interrupted one does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.exit(main())
