import os
from contextlib import ExitStack
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from infra.browser import NoBrowserError, chromium
from nucleate.cli.demo import long_story
from tests.app.http.serving import serving
from tests.app.web.visiting import PATIENCE_MS, Visitor

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def browser():
    """Not for the session: while Playwright runs, no other test can start an event loop."""
    with ExitStack() as stack:
        try:
            started = stack.enter_context(chromium())
        except NoBrowserError as error:
            if os.environ.get("CI"):
                pytest.fail(str(error), pytrace=False)
            pytest.skip(str(error))
        yield started


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with serving(data=tmp_path_factory.mktemp("served")) as served:
        yield served


@pytest.fixture(scope="module")
def demo(site):
    """The name of a space that holds the demo. Tests only read it."""
    site.client.publish(long_story("demo"))
    return "demo"


@pytest.fixture(scope="module")
def regular(browser):
    return Visitor(browser)


@pytest.fixture
def visitor(regular):
    """Whatever a test does, the page may log no error, open no alert, and ask nothing of another host."""
    yield regular
    assert regular.leave() == []


@pytest.fixture
def visit(visitor, site):
    def opened(view, space, **device):
        address = f"{site.url}/#{view}?{urlencode({'space': space})}"
        return visitor.open(address, **device) if device else visitor.return_to(address)

    return opened
