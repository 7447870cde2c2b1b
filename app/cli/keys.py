"""`nucleate keys`."""

import time
from typing import Annotated, Literal

import typer

from nucleate.cli.options import DataOption, JsonOption, settings_for
from nucleate.cli.output import UsageError, note, print_json, print_table, say

keys = typer.Typer(no_args_is_help=True, help="Make, list and revoke the keys of `nucleate serve`.")


@keys.command()
def create(
    name: Annotated[str, typer.Argument(help="Who or what it is for.")] = "",
    space: Annotated[
        list[str] | None, typer.Option("--space", "-s", help="A space that it opens. Repeat it for more.")
    ] = None,
    all_spaces: Annotated[bool, typer.Option("--all-spaces", help="Those of the future too.")] = False,
    access: Annotated[
        Literal["calendar", "read", "write"], typer.Option(help="Each includes those before it.")
    ] = "write",
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print a new key, once. From the first key on, the server asks every caller for one."""
    from nucleate import wiring
    from nucleate.operations.base import require_name
    from nucleate.service import keys as stored

    if bool(space) == all_spaces:
        raise UsageError("Give either --space NAME or --all-spaces.")
    for each in space or ():
        require_name(each)
    with wiring.open_backend(settings_for(data)) as backend:
        key, secret = stored.create(
            backend.store, name, access, tuple(dict.fromkeys(space)) if space else None
        )
    _let_servers_notice()
    if as_json:
        print_json({"id": key.id, "key": secret} | key.model_dump(exclude={"digest"}))
    else:
        say(secret)
        note(f"Keep it now: only its hash is stored. Its id is {key.id}.")


@keys.command("list")
def list_keys(data: DataOption = None, as_json: JsonOption = False) -> None:
    """List the keys, without their secrets."""
    from nucleate import wiring
    from nucleate.service import keys as stored

    with wiring.open_backend(settings_for(data)) as backend:
        found = stored.listed(backend.store)
    if as_json:
        return print_json([{"id": key.id} | key.model_dump(exclude={"digest"}) for key in found])
    rows = [
        (
            key.id,
            key.name,
            key.access,
            ", ".join(map(repr, key.spaces or ())) or "all",
            key.created,
            key.revoked,
        )
        for key in found
    ]
    return print_table(("id", "name", "access", "spaces", "created", "revoked"), rows, if_empty="No keys.")


@keys.command()
def revoke(key: Annotated[str, typer.Argument(help="Its id or name.")], data: DataOption = None) -> None:
    """Revoke a key. Running servers stop taking it, and end its streams."""
    from nucleate import wiring
    from nucleate.service import keys as stored

    with wiring.open_backend(settings_for(data)) as backend:
        revoked = stored.revoke(backend.store, key)
    _let_servers_notice()
    say(f"Revoked {revoked.id}.")


def _let_servers_notice() -> None:
    from nucleate.service.keys import REFRESH_SECONDS

    time.sleep(2 * REFRESH_SECONDS)
