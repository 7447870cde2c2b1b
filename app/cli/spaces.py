"""The commands that list, configure, copy, forget from and refold whole spaces."""

from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from nucleate.cli.options import (
    Commands,
    DataOption,
    JsonOption,
    SpaceOption,
    chosen_space,
    open_memory,
    settings_for,
)
from nucleate.cli.output import Output, UsageError, inert, note, print_json, receipt_output, say, table

if TYPE_CHECKING:
    from nucleate.memory import Memory
    from nucleate.schemas import SpaceStats

CLUSTER_RATE = 1000

commands = Commands()


@commands.with_json
def spaces(space: SpaceOption = None, data: DataOption = None) -> Output:
    """List the spaces with their statistics."""
    with open_memory(data) as memory:
        found = [each for each in memory.spaces() if space in (None, each.name)]
    rows = (
        (each.name, each.events, each.concepts, each.intents, each.open_intents, each.signals, each.as_of)
        for each in found
    )
    headings = ("Space", "Events", "Concepts", "Intents", "Open", "Signals", "As of")
    return Output(found, table(headings, rows, if_empty="No spaces yet. `nucleate ingest FILE` makes one."))


@commands.in_space
def configure(
    memory: "Memory",
    space: str,
    timezone: Annotated[str | None, typer.Option(help="Such as Europe/Lisbon.")] = None,
    day_first: Annotated[
        bool | None, typer.Option("--day-first/--month-first", help="How 3/4 is read.")
    ] = None,
    owner: Annotated[str | None, typer.Option(help="The owner's name as a speaker.")] = None,
    assistant: Annotated[str | None, typer.Option(help="The assistant's name as a speaker.")] = None,
    eagerness: Annotated[str | None, typer.Option(help="low, normal or high.")] = None,
    quiet_hours: Annotated[str | None, typer.Option(help="Such as 22:00-07:30, or off.")] = None,
    daily_budget: Annotated[int | None, typer.Option(help="Nudges a day that were not asked for.")] = None,
    nudges: Annotated[bool | None, typer.Option("--nudges/--no-nudges")] = None,
    keep_days: Annotated[
        int | None, typer.Option(help="Forget messages for good once they are this old. 0 keeps them.")
    ] = None,
    profile: Annotated[
        str | None, typer.Option(metavar="NAME|FILE.toml", help="Such as personal or team, or a file.")
    ] = None,
) -> Output:
    """Change the given settings of a space, and print all of its settings."""
    is_file = profile and (profile.lower().endswith(".toml") or Path(profile).name != profile)
    now = memory.configure(
        space,
        timezone=timezone,
        day_first=day_first,
        owner=owner,
        assistant=assistant,
        eagerness=cast("Any", eagerness),
        quiet_hours=quiet_hours,
        daily_budget=daily_budget,
        nudges=nudges,
        keep_days=keep_days,
        profile=Path(profile) if profile and is_file else profile,
    )
    rows = [*(now.model_dump(exclude={"calibration"}) | {"profile": now.profile.name}).items()]
    rows += [(f"calibration: {' '.join(topic.words)}", topic.factor) for topic in now.calibration]
    return Output(now, table(("Setting", "Value"), rows, if_empty=""))


@commands.in_space
def forget(
    memory: "Memory",
    space: str,
    ids: Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="Events, by their ids.")] = None,
    thread: Annotated[str | None, typer.Option(help="The messages of this thread.")] = None,
    tag: Annotated[str | None, typer.Option(help="The events with this tag.")] = None,
    imported: Annotated[
        Path | None,
        typer.Option(
            "--import", metavar="FILE", help="What was ingested from this file, or from - (a pipe)."
        ),
    ] = None,
    since: Annotated[str | None, typer.Option(help="From this date or time on, such as 2025-06-09.")] = None,
    until: Annotated[str | None, typer.Option(help="Before this date or time.")] = None,
) -> Output:
    """Remove the events that match every given filter, and everything derived from them."""
    from nucleate.schemas.moments import read_moment

    # Not `parse_moment`: it reads "monday" as the next one, and a wrong guess here cannot be undone.
    start, end = (None if each is None else read_moment(each) for each in (since, until))
    receipt = memory.forget(
        space, ids or None, thread=thread, tag=tag, imported=imported, since=start, until=end
    )
    retracted = sum(signal.type == "intent.retracted" for signal in receipt.signals)
    return receipt_output(receipt, f"Forgotten from {space!r}. Intents retracted: {retracted}.")


@commands.in_space
def erase(
    memory: "Memory",
    space: str,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
) -> Output:
    """Remove all that a space holds."""
    if not (found := [each for each in memory.spaces() if each.name == space]):
        raise UsageError(f"There is no space {space!r}. `nucleate spaces` lists them.")
    if not yes:
        question = f"Erase {space!r} for good? Events in it: {found[0].events}."
        typer.confirm(inert(question), abort=True, err=True)
    return receipt_output(memory.erase(space), f"Erased {space!r}.")


@commands.command()
def export(space: SpaceOption = None, data: DataOption = None, as_json: JsonOption = True) -> None:
    """Print a space's whole graph as JSON."""
    with open_memory(data) as memory:
        print_json(memory.export(chosen_space(memory, space)), indent=None)


@commands.command()
def save(
    file: Annotated[Path, typer.Argument(metavar="FILE")], space: SpaceOption = None, data: DataOption = None
) -> None:
    """Write one space to a file, which `restore` reads in either mode."""
    with open_memory(data) as memory:
        name = chosen_space(memory, space)
        memory.save(name, file)
    say(f"Saved {name!r} to {file}.")


@commands.command()
def rebuild(
    space: SpaceOption = None,
    every: Annotated[
        bool,
        typer.Option("--all", help="Every space, as without --space. It resumes a run that was cut short."),
    ] = False,
    outdated: Annotated[
        bool,
        typer.Option(
            "--outdated",
            help="Every space that older rules have folded or, with --reread, an older reader read.",
        ),
    ] = False,
    reread: Annotated[
        bool,
        typer.Option("--reread", help="Read the stored messages anew, which can add and remove intents."),
    ] = False,
    restart: Annotated[bool, typer.Option("--restart", help="Do not resume.")] = False,
    rate: Annotated[
        int | None,
        typer.Option(
            min=0, help="Events a second; 0 is no limit.", show_default=f"{CLUSTER_RATE} on a cluster"
        ),
    ] = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Fold a space, or all, again from the stored events. This is also how to change the encoder."""
    from nucleate import wiring
    from nucleate.memory import Memory
    from nucleate.streams.core.rebuilding import RebuildRun, has_old_readings

    settings = settings_for(data)
    if wiring.adopt_encoder(settings):
        note("The encoder has changed, so every space is rebuilt. Workers must be started with it too.")
        every, outdated = True, False
    if rate is None:
        rate = CLUSTER_RATE if wiring.is_cluster(settings) else 0
    with Memory(settings=settings) as memory, closing(wiring.open_store(settings)) as store:
        if space is None or every or outdated:
            run = RebuildRun(store, outdated=outdated, restart=restart, reread=reread)
            if run.after is not None:
                note(f"Resuming after {run.after!r}. --restart begins again.")
            names = run.run(partial(memory.rebuild, reread=reread), rate)
        elif space in {each.name for each in memory.spaces()}:
            memory.rebuild(space, reread=reread)
            names = iter([space])
        else:
            raise UsageError(f"There is no space {space!r}. `nucleate spaces` lists them.")
        done = set()
        for name in names:
            done.add(name)
            if not as_json:
                say(f"Rebuilt {name!r}.")
        asked = store.metas() if outdated else store.metas(done)
        old = sum(map(has_old_readings, asked))
        _report_rebuilt([each for each in memory.spaces() if each.name in done], as_json, old)
        if old and reread:
            raise UsageError(
                f"{old:,} of them still have messages that only an older reader has read. Upgrade any "
                "workers of an older release, and see the log for texts that the reader failed on."
            )


def _report_rebuilt(rebuilt: list["SpaceStats"], as_json: bool, with_old_readings: int) -> None:
    from nucleate.graph.core.meta import RULES_VERSION

    if as_json:
        print_json(rebuilt)
    elif not rebuilt:
        say("No space needs it.")
    if with_old_readings:
        note(
            f"Spaces with messages that an older reader has read: {with_old_readings:,}. "
            "`nucleate rebuild --outdated --reread` judges those anew."
        )
    if behind := sum(each.rules < RULES_VERSION for each in rebuilt):
        raise UsageError(
            f"Workers of an older release folded {behind:,} of them. Upgrade those, and run "
            "`nucleate rebuild --outdated`."
        )
