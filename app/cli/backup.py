"""`nucleate save`, `nucleate backup` and `nucleate restore`."""

from pathlib import Path
from typing import Annotated

import typer

from nucleate.cli.logs import quieten_libraries
from nucleate.cli.options import DataOption, JsonOption, SpaceOption, chosen_space, open_memory, settings_for
from nucleate.cli.output import UsageError, print_json, say

FileArgument = Annotated[Path, typer.Argument(metavar="FILE")]


def save(file: FileArgument, space: SpaceOption = None, data: DataOption = None) -> None:
    """Write one space to a file, which `restore` reads in either mode."""
    with open_memory(data) as memory:
        name = chosen_space(memory, space)
        memory.save(name, file)
    say(f"Saved {name!r} to {file}.")


def backup(file: FileArgument, data: DataOption = None, as_json: JsonOption = False) -> None:
    """Write every space, cursor and key to a file, while the workers run."""
    from nucleate import maintenance

    quieten_libraries()
    done = maintenance.back_up(settings_for(data), file)
    if as_json:
        print_json(done)
    else:
        say(f"Wrote {done.spaces:,} spaces, {done.events:,} events and {done.cursors:,} cursors to {file}.")


def restore(
    file: Annotated[Path | None, typer.Argument(metavar="FILE", show_default=False)] = None,
    without_backup: Annotated[
        bool, typer.Option("--without-backup", help="Use only what Kafka still has.")
    ] = False,
    accept_gaps: Annotated[
        bool, typer.Option("--accept-gaps", help="Go on even if Kafka has lost records that are needed.")
    ] = False,
    space: Annotated[
        str | None, typer.Option("--space", "-s", help="Another name for a space that `save` wrote.")
    ] = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Fill an empty store from a backup, and catch up from Kafka. A file from `save` fills its one space."""
    from nucleate import maintenance
    from nucleate.streams.backup.backup_file import holds_one_space

    if without_backup == bool(file):
        raise UsageError("Name a backup, or else pass --without-backup.")
    if file and holds_one_space(file):
        return _restore_space(file, space, data, as_json)
    if space is not None:
        raise UsageError("--space needs a file from `nucleate save`. A backup is restored whole.")
    quieten_libraries()
    settings = settings_for(data)
    done = maintenance.restore(settings, file, accept_gaps=accept_gaps)
    if as_json:
        return print_json(done)
    say(f"Restored {done.spaces:,} spaces.")
    for gap in done.gaps:
        say(f"Skipped {gap}.")
    if settings.kafka:
        say(f"Folded {done.folded:,} later events from Kafka.")
        say(
            f"Sent {done.sent:,} signals that had not gone out, {done.muted:,} stale nudges among them muted."
        )
        say("Start the workers and servers.")
    return None


def _restore_space(file: Path, space: str | None, data: Path | None, as_json: bool) -> None:
    with open_memory(data) as memory:
        receipt = memory.restore(file, space=space)
    return print_json(receipt) if as_json else say(f"Restored {receipt.signals[-1].space!r}.")
