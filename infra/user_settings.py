"""The user's own settings, for programs that start in another folder or in a container."""

import os

from infra.errors import InfraError

PREFIX = "NUCLEATE_"


def variables() -> dict[str, str]:
    """Their variables, with paths made absolute. It raises if a setting is wrong."""
    # Imported here, since `make down` must work while the project is not installed.
    from nucleate.settings import Settings, SettingsError, file_in_use

    try:
        settings, file = Settings(), file_in_use()
    except SettingsError as error:
        raise InfraError(str(error)) from None
    # Nucleate reads a variable's name in any case, and Compose does not.
    given = {name.upper(): value for name, value in os.environ.items() if name.upper().startswith(PREFIX)}
    paths = {"CONFIG": file, "MODEL": settings.model, "CACHE": settings.cache}
    given |= {PREFIX + name: str(path.resolve()) for name, path in paths.items() if path}
    if settings.server_key:
        given[PREFIX + "SERVER_KEY"] = settings.server_key.get_secret_value()
    return {name: value for name, value in given.items() if value}
