"""The commands for whoever runs an installation: backups, Kafka's topics and the schemas."""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nucleate.cli.options import Commands, DataOption, JsonOption, open_memory, settings_for
from nucleate.cli.output import Output, UsageError, print_json, table

if TYPE_CHECKING:
    from nucleate.integrations.source_check import Trial, Tried

MOST_PARTITIONS = 1024
MOST_SAMPLES = 10_000
SHOWN_CHARACTERS = 160
COLUMNS = ("type", "space", "at", "text", "title", "id")

commands = Commands()
cursor = commands.group("cursor", "See and move the workers' places in Kafka.")
source = commands.group("source", "Kafka topics in your own format: [[source]] in nucleate.toml.")


@commands.with_json
def backup(file: Annotated[Path, typer.Argument(metavar="FILE")], data: DataOption = None) -> Output:
    """Write every space, cursor and key to a file, while the workers run."""
    from nucleate import maintenance

    done = maintenance.back_up(settings_for(data), file)
    text = f"Wrote {done.spaces:,} spaces, {done.events:,} events and {done.cursors:,} cursors to {file}."
    return Output(done, text)


@commands.with_json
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
) -> Output:
    """Fill an empty store from a backup, and catch up from Kafka. A file from `save` fills its one space."""
    from nucleate import maintenance
    from nucleate.streams.backup.backup_file import holds_one_space

    if without_backup == bool(file):
        raise UsageError("Name a backup, or else pass --without-backup.")
    if file and holds_one_space(file):
        with open_memory(data) as memory:
            receipt = memory.restore(file, space=space)
        return Output(receipt, *(f"Restored {signal.space!r}." for signal in receipt.signals[-1:]))
    if space is not None:
        raise UsageError("--space needs a file from `nucleate save`. A backup is restored whole.")
    settings = settings_for(data)
    done = maintenance.restore(settings, file, accept_gaps=accept_gaps)
    lines = [f"Restored {done.spaces:,} spaces.", *(f"Skipped {gap}." for gap in done.gaps)]
    if settings.kafka:
        lines += [
            f"Folded {done.folded:,} later events from Kafka.",
            f"Sent {done.sent:,} signals that had not gone out, "
            f"{done.muted:,} stale nudges among them muted.",
            "Start the workers and servers.",
        ]
    return Output(done, *lines)


@commands.with_json
def partitions(count: Annotated[int, typer.Argument(min=1, max=MOST_PARTITIONS)]) -> Output:
    """Give the event topic more partitions, and keep each space's order. Stop the workers first."""
    from nucleate import maintenance

    done = maintenance.add_partitions(settings_for(None), count)
    text = f"{done.topic} has {done.partitions} partitions, and {done.folded:,} waiting events were folded."
    return Output(done, text, "Start the workers, and take a new backup.")


@commands.command()
def schema(
    name: Annotated[
        str | None, typer.Argument(help="event, signal, reject, node, edge, snapshot or asyncapi.")
    ] = None,
    as_json: JsonOption = True,
) -> None:
    """Print the JSON Schema of one contract, or of all; or the topics as an AsyncAPI document."""
    from nucleate.schemas import Topics
    from nucleate.schemas.documents import CONTRACTS, asyncapi, json_schema

    if name == "asyncapi":
        return print_json(asyncapi(Topics(settings_for(None).topic_prefix)))
    if name is not None and name not in CONTRACTS:
        raise UsageError(f"There is no schema {name!r}. Choose from {', '.join(CONTRACTS)}, asyncapi.")
    return print_json(json_schema(name) if name else {each: json_schema(each) for each in CONTRACTS})


@cursor.with_json
def list_() -> Output:
    """Print each partition's cursor, and the offsets that Kafka has."""
    from nucleate import maintenance

    found = maintenance.cursor_positions(settings_for(None))
    rows = [(each.partition, each.cursor, each.oldest, each.end) for each in found]
    headings = ("Partition", "Cursor", "Oldest", "End")
    return Output(found, table(headings, rows, if_empty="Kafka has none of the topics."))


@cursor.with_json
def reset(
    source: Annotated[
        str | None, typer.Option(metavar="TOPIC", help="Instead, read this source again from its start.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only report.")] = False,
) -> Output:
    """Move the cursors that retention has passed to the oldest record, and report what is skipped."""
    from nucleate import maintenance

    settings = settings_for(None)
    if source is not None:
        count = maintenance.rewind(settings, source, dry_run=dry_run)
        text = f"{count:,} offsets of {source} {'would' if dry_run else 'will'} be read again."
        return Output({"topic": source, "offsets": count}, text)
    gaps = maintenance.skip_gaps(settings, dry_run=dry_run)
    lines = [f"{'Would skip' if dry_run else 'Skipped'} {gap}." for gap in gaps]
    return Output(gaps, "\n".join(lines) or "Every cursor is inside its partition. Nothing was moved.")


@source.with_json
def check(
    topic: Annotated[str | None, typer.Argument(help="Which source.", show_default="all")] = None,
    file: Annotated[
        Path | None, typer.Option("--file", "-f", help="Take the records from JSON or JSON Lines.")
    ] = None,
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, max=MOST_SAMPLES, help="How many.")] = 20,
) -> Output:
    """Show a topic's latest records as events and intents, and write nothing. Exits with 1 on a reject."""
    from nucleate.integrations.source_check import try_sources

    trials = try_sources(settings_for(None), topic, file, limit)
    rejected = any(each.outcome == "rejected" for trial in trials for each in trial.records)
    parts = [part for trial in trials for part in _trial_report(trial)]
    return Output(trials, *parts, error=typer.Exit(1) if rejected else None)


def _trial_report(trial: "Trial") -> Iterator[str | Callable[[], None]]:
    empty = f"There are no records of {trial.topic} to try."
    yield table(("Record", "Outcome", "Space", "At", "Event"), map(_row, trial.records), if_empty=empty)
    if not trial.records:
        return
    yield ""
    intents = [
        (space, one.title, one.status, one.due) for space, each in trial.intents.items() for one in each
    ]
    yield table(("Space", "Intent", "Status", "Due"), intents, if_empty="They raise no intent.")
    counts = Counter(each.outcome for each in trial.records)
    summary = ", ".join(f"{count} {outcome}" for outcome, count in counts.items())
    yield f"\n{trial.topic}: {summary}. Nothing was written."


def _row(tried: "Tried") -> tuple[object, ...]:
    event = tried.event or {}
    words = (event.get("text") or event.get("title") or "")[:SHOWN_CHARACTERS]
    rest = ", ".join(f"{name}={value}" for name, value in event.items() if name not in COLUMNS)
    shown = tried.reason or (f"{words} ({rest[:SHOWN_CHARACTERS]})" if rest else words)
    return tried.origin, tried.outcome, event.get("space"), event.get("at"), shown
