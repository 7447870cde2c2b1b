"""`nucleate doctor`."""

from functools import partial
from typing import Annotated

import typer

from nucleate.cli.logs import quieten_libraries
from nucleate.cli.options import DataOption, JsonOption, settings_for
from nucleate.cli.output import inert, print_json, say


def doctor(
    data: DataOption = None,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", min=0.1, max=600, help="How long a server may take to answer.")
    ] = 5,
    as_json: JsonOption = False,
) -> None:
    """Check the settings, the model, the store and the servers. Exits with 1 if something is wrong."""
    from nucleate.doctor import examine

    quieten_libraries()
    findings = examine(partial(settings_for, data), timeout)
    healthy = all(each.status != "fail" for each in findings)
    if as_json:
        print_json({"ok": healthy, "checks": findings})
    width = max(len(each.check) for each in findings)
    for each in () if as_json else findings:
        say(f"{each.status:4}  {each.check:{width}}  {inert(each.detail)}")
        if each.mend:
            say(f"{'':{width + 6}}  To mend: {each.mend}")
    if not healthy:
        raise typer.Exit(1)
