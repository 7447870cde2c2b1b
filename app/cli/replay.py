"""`nucleate replay`."""

from pathlib import Path
from typing import Annotated

import typer

from nucleate.cli.options import DataOption, SpaceOption, chosen_space, open_memory
from nucleate.cli.output import UsageError, note


def replay(
    file: Annotated[Path, typer.Argument(help="The page to write.", dir_okay=False)] = Path("replay.html"),
    limit: Annotated[int, typer.Option(min=1, max=2000, help="The most constellations to include.")] = 1000,
    space: SpaceOption = None,
    data: DataOption = None,
) -> None:
    """Write one self-contained HTML page that shows a memory forming. It holds the messages' words."""
    from nucleate.streams.backup.private_file import private_file
    from nucleate.web.standalone import replay_page

    with open_memory(data) as memory:
        sky = memory.sky(name := chosen_space(memory, space), limit=limit, words=True)
    if not sky.events:
        raise UsageError(f"The space {name!r} is empty. `nucleate spaces` lists those that are not.")
    try:
        with private_file(file) as stream:
            stream.write(replay_page(sky).encode())
    except OSError as error:
        raise UsageError(f"Cannot write {str(file)!r}: {error.strerror}. Name another file.") from None
    note(f"Wrote {file}, with {len(sky.constellations):,} constellations and {len(sky.stars):,} messages.")
