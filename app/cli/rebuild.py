"""`nucleate rebuild`."""

from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer

from nucleate.cli.options import DataOption, JsonOption, SpaceOption, settings_for
from nucleate.cli.output import UsageError, note, print_json, say

if TYPE_CHECKING:
    from nucleate.schemas import SpaceStats

CLUSTER_RATE = 1000


def rebuild(
    space: SpaceOption = None,
    every: Annotated[
        bool,
        typer.Option("--all", help="Every space, as without --space. It resumes a run that was cut short."),
    ] = False,
    outdated: Annotated[
        bool, typer.Option("--outdated", help="Every space that older rules have folded.")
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
    from nucleate.streams.core.rebuilding import Rebuilding

    settings = settings_for(data)
    if wiring.adopt_encoder(settings):
        note("The encoder has changed, so every space is rebuilt. Workers must be started with it too.")
        every, outdated = True, False
    if rate is None:
        rate = CLUSTER_RATE if wiring.is_cluster(settings) else 0
    with Memory(settings=settings) as memory, closing(wiring.open_store(settings)) as store:
        if space is None or every or outdated:
            run = Rebuilding(store, outdated=outdated, restart=restart)
            if run.after is not None:
                note(f"Resuming after {run.after!r}. --restart begins again.")
            names = run.run(memory.rebuild, rate)
        elif space in {each.name for each in memory.spaces()}:
            memory.rebuild(space)
            names = iter([space])
        else:
            raise UsageError(f"There is no space {space!r}. `nucleate spaces` lists them.")
        done = set()
        for name in names:
            done.add(name)
            if not as_json:
                say(f"Rebuilt {name!r}.")
        _report([each for each in memory.spaces() if each.name in done], as_json)


def _report(rebuilt: list["SpaceStats"], as_json: bool) -> None:
    from nucleate.graph.core.meta import RULES_VERSION

    if as_json:
        print_json(rebuilt)
    elif not rebuilt:
        say("No space needs it.")
    if behind := sum(each.rules < RULES_VERSION for each in rebuilt):
        raise UsageError(
            f"Workers of an older release folded {behind:,} of them. Upgrade those, and run "
            "`nucleate rebuild --outdated`."
        )
