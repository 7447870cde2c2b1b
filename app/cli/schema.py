"""`nucleate schema`."""

from typing import Annotated

import typer

from nucleate.cli.options import JsonOption, settings_for
from nucleate.cli.output import UsageError, print_json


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
