"""`nucleate save` and `nucleate restore-space`."""

from pathlib import Path
from typing import Annotated

import typer

from nucleate.cli.options import DataOption, JsonOption, SpaceOption, chosen_space, open_memory
from nucleate.cli.output import print_json, say

FileArgument = Annotated[Path, typer.Argument(metavar="FILE")]


def save(file: FileArgument, space: SpaceOption = None, data: DataOption = None) -> None:
    """Write a space to a file, which restore-space reads in either mode."""
    with open_memory(data) as memory:
        name = chosen_space(memory, space)
        memory.save(name, file)
    say(f"Saved {name!r} to {file}.")


def restore_space(
    file: FileArgument, space: SpaceOption = None, data: DataOption = None, as_json: JsonOption = False
) -> None:
    """Fill an empty space from a saved file. Without --space, it is the one that was saved."""
    with open_memory(data) as memory:
        receipt = memory.restore(file, space=space)
    if as_json:
        print_json(receipt)
    else:
        say(f"Restored {receipt.signals[-1].space!r}.")
