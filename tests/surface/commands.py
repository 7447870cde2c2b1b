"""The commands, their arguments and flags, and the JSON of those that print no public model."""

import inspect
from typing import get_type_hints

from pydantic import TypeAdapter
from typer.main import get_command

from nucleate import maintenance
from nucleate.cli.main import app
from nucleate.doctor import Finding
from nucleate.importers.ingest import IngestCounts
from nucleate.integrations.source_check import Trial
from nucleate.streams.backup.dump import BackupResult
from nucleate.streams.kafka.catch_up import PartitionsAdded
from nucleate.streams.kafka.cursors import Gap
from tests.surface.annotations import spelled
from tests.surface.shapes import Shapes

PRINTED = {
    "backup --json ": BackupResult,
    "cursor list --json ": maintenance.CursorPosition,
    "cursor reset --json ": Gap,
    "doctor --json checks.": Finding,
    "ingest --json ": IngestCounts,
    "partitions --json ": PartitionsAdded,
    "restore --json ": maintenance.RestoreResult,
    "source check --json ": Trial,
}


def promises():
    yield from _command("nucleate", get_command(app))
    for prefix, kind in PRINTED.items():
        schema = TypeAdapter(kind).json_schema()
        yield from Shapes(schema.get("$defs", {})).fields(f"nucleate {prefix}", schema, sent=False)


def _command(name, command):
    """Types and defaults are read from the function, since Typer's own classes for them change."""
    for word, inner in getattr(command, "commands", {}).items():
        yield from _command(f"{name} {word}", inner)
    usage, function = [name], command.callback and inspect.unwrap(command.callback)
    for each in command.params:
        default = inspect.signature(function).parameters[each.name].default
        kind = spelled(get_type_hints(function)[each.name]).removesuffix(" | None")
        required, argument = default is inspect.Parameter.empty, each.param_type_name == "argument"
        detail = kind if required or default is None else f"{kind} = {default if default != '' else repr('')}"
        if argument:
            usage.append(f"<{each.name}: {detail}>" if required else f"[{each.name}: {detail}]")
            continue
        usage += each.opts[:1] if required else []
        variable = f", or {each.envvar}" if each.envvar else ""
        yield from (f"{name} {flag}: {detail}{variable}" for flag in each.opts)
        yield from (f"{name} {flag}: not {each.opts[0]}" for flag in each.secondary_opts)
    yield " ".join(usage)
