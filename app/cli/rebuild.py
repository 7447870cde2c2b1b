"""`nucleate rebuild`."""

from nucleate.cli.options import DataOption, JsonOption, SpaceOption, settings_for
from nucleate.cli.output import UsageError, note, print_json, say


def rebuild(space: SpaceOption = None, data: DataOption = None, as_json: JsonOption = False) -> None:
    """Fold a space, or all, again from the stored events. This is also how to change the encoder."""
    from nucleate import wiring
    from nucleate.memory import Memory

    settings = settings_for(data)
    if wiring.adopt_encoder(settings):
        note("The encoder has changed, so every space is rebuilt. Workers must be started with it too.")
        space = None
    with Memory(settings=settings) as memory:
        names = [each.name for each in memory.spaces() if space in (None, each.name)]
        if space is not None and not names:
            raise UsageError(f"There is no space {space!r}. `nucleate spaces` lists them.")
        for name in names:
            memory.rebuild(name)
            if not as_json:
                say(f"Rebuilt {name!r}.")
        if as_json:
            print_json([each for each in memory.spaces() if space in (None, each.name)])
