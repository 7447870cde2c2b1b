"""`nucleate cursor`."""

from typing import Annotated

import typer

from nucleate.cli.logs import quieten_libraries
from nucleate.cli.options import JsonOption, settings_for
from nucleate.cli.output import print_json, print_table, say

cursor = typer.Typer(no_args_is_help=True, help="See and move the workers' places in Kafka.")


@cursor.command("list")
def list_cursors(as_json: JsonOption = False) -> None:
    """Print each partition's cursor, and the offsets that Kafka has."""
    from nucleate import maintenance

    quieten_libraries()
    found = maintenance.cursor_positions(settings_for(None))
    if as_json:
        print_json(found)
    else:
        rows = [(each.partition, each.cursor, each.oldest, each.end) for each in found]
        print_table(["Partition", "Cursor", "Oldest", "End"], rows, if_empty="Kafka has none of the topics.")


@cursor.command()
def reset(
    source: Annotated[
        str | None, typer.Option(metavar="TOPIC", help="Instead, read this source again from its start.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only report.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Move the cursors that retention has passed to the oldest record, and report what is skipped."""
    from nucleate import maintenance

    quieten_libraries()
    settings = settings_for(None)
    if source is not None:
        count = maintenance.rewind(settings, source, dry_run=dry_run)
        if as_json:
            print_json({"topic": source, "offsets": count})
        else:
            say(f"{count:,} offsets of {source} {'would' if dry_run else 'will'} be read again.")
        return
    gaps = maintenance.skip_gaps(settings, dry_run=dry_run)
    if as_json:
        print_json(gaps)
    else:
        lines = [f"{'Would skip' if dry_run else 'Skipped'} {gap}." for gap in gaps]
        say("\n".join(lines) or "Every cursor is inside its partition. Nothing was moved.")
