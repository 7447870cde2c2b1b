"""Download a followed calendar, without its secret address reaching an error message or the log."""

import logging
import socket
import ssl
import time
from contextvars import ContextVar

import httpx

from nucleate.schemas.contract import NucleateError
from nucleate.settings import CalendarFeed

SILENT_SECONDS = 20.0
DOWNLOAD_SECONDS = 120
MOST_BYTES = 32 * 1024 * 1024
GONE = (401, 403, 404, 410)
CUT_OFF = "the download was cut off"
HEADERS = {"Accept": "text/calendar, */*", "Accept-Encoding": "identity", "User-Agent": "nucleate"}
CAUSES: dict[type[BaseException], str] = {
    socket.gaierror: "its host's name is unknown; check the address and the network",
    ssl.SSLCertVerificationError: "its server's certificate is not trusted; SSL_CERT_FILE names authorities",
    TimeoutError: "its server did not answer in time",
    ConnectionRefusedError: "its server refused the connection",
    httpx.RemoteProtocolError: CUT_OFF,
}

# httpx logs each address, and httpcore each header of the answer.
_downloading = ContextVar("downloading", default=False)
for _name in ("httpx", "httpcore.connection", "httpcore.http11", "httpcore.proxy", "httpcore.socks"):
    logging.getLogger(_name).addFilter(lambda _: not _downloading.get())


class FeedError(NucleateError):
    """No whole copy of a calendar could be had. The message never holds any part of its address."""


def download(feed: CalendarFeed, silent_seconds: float = SILENT_SECONDS) -> bytes:
    token = _downloading.set(True)
    try:
        # The default context trusts the system's authorities, where httpx would trust only certifi's.
        verify = ssl.create_default_context()
        with httpx.Client(headers=HEADERS, timeout=silent_seconds, verify=verify) as client:
            return _fetch(client, client.build_request("GET", feed.url.get_secret_value()))
    except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError) as error:
        problem = _known_cause(error) or f"the download failed ({type(error).__name__})"
    finally:
        _downloading.reset(token)
    # Raised out here, so that no traceback leads to an error that quotes the address.
    raise FeedError(problem)


def _fetch(client: httpx.Client, request: httpx.Request) -> bytes:
    """Redirects are followed here, because httpx would read their bodies whole and accept any scheme."""
    response = client.send(request, stream=True)
    for _ in range(client.max_redirects):
        if not (redirect := response.next_request):
            break
        if redirect.url.scheme not in ("https", response.url.scheme):
            raise FeedError("its server redirects to a less secure kind of address")
        response.close()
        redirect.url = redirect.url.copy_with(userinfo=b"")
        redirect.headers.pop("Authorization", None)
        response = client.send(redirect, stream=True)
    if not response.is_success:
        advice = (
            "; copy its address from the calendar's settings again" if response.status_code in GONE else ""
        )
        raise FeedError(f"its server answered with status {response.status_code}{advice}")
    body, deadline = bytearray(), time.monotonic() + DOWNLOAD_SECONDS
    for chunk in response.iter_raw():
        body += chunk
        if max(len(body), int(response.headers.get("Content-Length", 0))) > MOST_BYTES:
            raise FeedError(f"it is larger than {MOST_BYTES // 2**20} MiB; `nucleate ingest` reads any size")
        if time.monotonic() > deadline:
            raise FeedError(f"the download took over {DOWNLOAD_SECONDS} s")
    return bytes(body)


def _known_cause(error: BaseException | None) -> str | None:
    if error is None:
        return None
    return CAUSES.get(type(error)) or _known_cause(error.__cause__ or error.__context__)
