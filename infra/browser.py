"""Headless Chromium, for the dashboard's tests and its benchmark."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from playwright.sync_api import Browser, sync_playwright

from infra.errors import InfraError, MissingProgramsError
from infra.programs import CHROMIUM

FLAGS = ("--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update")


class NoBrowserError(InfraError):
    """Chromium is absent, and no installer on this machine supplied it."""


@contextmanager
def chromium() -> Iterator[Browser]:
    try:
        path = CHROMIUM.path()
    except MissingProgramsError as error:
        failures = str(error).splitlines()[1:]
        raise NoBrowserError("\n".join(["Missing: Chromium. Put it or Chrome on PATH.", *failures])) from None
    with (
        sync_playwright() as driver,
        closing(driver.chromium.launch(executable_path=path, args=FLAGS)) as browser,
    ):
        yield browser
