import pytest

from tests.app.http.serving import serving


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """One server without keys. Use it with `space`."""
    with serving(
        data=tmp_path_factory.mktemp("served"), body_mib=1, origins="https://app.example"
    ) as open_to_all:
        yield open_to_all
