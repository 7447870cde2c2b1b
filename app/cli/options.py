"""What all commands share: their common options, and opening the memory that those name."""

import inspect
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Concatenate

import typer

from nucleate.cli.output import Output, UsageError

if TYPE_CHECKING:
    from nucleate.backend import Backend
    from nucleate.memory import Memory
    from nucleate.settings import Settings

SPACES_NAMED = 10
STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]

SpaceOption = Annotated[
    str | None,
    typer.Option("--space", "-s", envvar="NUCLEATE_SPACE", help="Which memory.", show_default=False),
]
DataOption = Annotated[
    Path | None,
    typer.Option(
        "--data", metavar="FOLDER", help="Run embedded in this folder.", show_default="one for the user"
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
StatusOption = Annotated[str, typer.Option(help="live, all, or one status.")]


class Commands(typer.Typer):
    """One panel of `nucleate --help`, or one command with subcommands."""

    def in_space(self, function: Callable[Concatenate["Memory", str, ...], Output]) -> None:
        """Add a command that is given an open memory and a space. It takes --space, --data and --json."""

        def run(
            space: SpaceOption = None,
            data: DataOption = None,
            as_json: JsonOption = False,
            **arguments: object,
        ) -> None:
            with open_memory(data) as memory:
                output = function(memory, chosen_space(memory, space), **arguments)
            output.print(as_json)

        self._add(function, run, supplied=2)

    def with_json(self, function: Callable[..., Output]) -> None:
        """Add a command that opens what it needs by itself. It takes --json."""

        def run(as_json: JsonOption = False, **arguments: object) -> None:
            function(**arguments).print(as_json)

        self._add(function, run, supplied=0)

    def group(self, name: str, description: str) -> "Commands":
        """Add a command that has subcommands."""
        group = Commands(no_args_is_help=True, rich_markup_mode=None, help=description)
        self.add_typer(group, name=name)
        return group

    def _add(self, function: Callable[..., Output], run: Callable[..., None], supplied: int) -> None:
        """Give Typer its parameters, except the first few that `run` supplies, and `run`'s own."""
        *shared, _ = inspect.signature(run).parameters.values()
        parameters = [*inspect.signature(function).parameters.values(), *shared][supplied:]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        run.__name__, run.__doc__ = function.__name__.rstrip("_"), function.__doc__
        self.command()(run)


def settings_for(data: Path | None) -> "Settings":
    """A folder that is named wins over a configured cluster, as it does for `Memory`."""
    from nucleate.settings import Settings

    if data is None:
        return Settings()
    from nucleate import wiring

    return wiring.embedded_in(data, Settings())


def open_memory(data: Path | None) -> "Memory":
    from nucleate.memory import Memory

    return Memory(settings=settings_for(data))


def open_backend(data: Path | None) -> AbstractContextManager["Backend"]:
    from nucleate import wiring

    return wiring.open_backend(settings_for(data))


def chosen_space(memory: "Memory", space: str | None) -> str:
    """The space that was named, or else the only one, or else the default one."""
    from nucleate.importers.source import DEFAULT_SPACE

    if space is not None:
        return space
    names = [each.name for each in memory.spaces()]
    if len(names) > 1 and DEFAULT_SPACE not in names:
        more = " and more" if len(names) > SPACES_NAMED else ""
        raise UsageError(f"Choose a space with --space: {', '.join(map(repr, names[:SPACES_NAMED]))}{more}.")
    return names[0] if len(names) == 1 else DEFAULT_SPACE


def _exit(number: int) -> None:
    sys.exit(128 + number)


@contextmanager
def handling_stop(handle: Callable[[int], None] = _exit) -> Iterator[None]:
    """Handle SIGTERM and SIGHUP: by default by unwinding the stack, so that temporary files are removed.

    A signal that is ignored, as under `nohup`, stays ignored.
    """
    numbers = [each for each in STOP_SIGNALS if signal.getsignal(each) is signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, lambda received, _: handle(received))
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
