"""Downloading a followed calendar."""

import socket
import ssl
import time
from base64 import b64encode
from http.client import HTTPException, HTTPMessage, HTTPResponse
from string import punctuation
from typing import IO
from urllib.error import HTTPError, URLError
from urllib.parse import quote, unquote_to_bytes, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from nucleate.schemas.contract import NucleateError
from nucleate.settings import CalendarFeed

SILENT_SECONDS = 20.0
DOWNLOAD_SECONDS = 120
MOST_BYTES = 32 * 1024 * 1024
CHUNK_BYTES = 64 * 1024
GONE = (401, 403, 404, 410)
CUT_OFF = "the download was cut off"
CAUSES: dict[type[Exception], str] = {
    socket.gaierror: "its host's name is unknown; check the address and the network",
    ssl.SSLCertVerificationError: "its server's certificate is not trusted; SSL_CERT_FILE names authorities",
    TimeoutError: "its server did not answer in time",
    ConnectionRefusedError: "its server refused the connection",
}


class FeedError(NucleateError):
    """No whole copy of a calendar could be had. The message never holds any part of its address."""


class _WebRedirects(HTTPRedirectHandler):
    def redirect_request(
        self, req: Request, fp: IO[bytes], code: int, msg: str, headers: HTTPMessage, newurl: str
    ) -> Request | None:
        if urlsplit(newurl).scheme not in ("https", req.type):
            fp.close()
            raise FeedError("its server redirects to a less secure kind of address")
        return super().redirect_request(req, fp, code, msg, headers, newurl)


def download(feed: CalendarFeed, silent_seconds: float = SILENT_SECONDS) -> bytes:
    try:
        with build_opener(_WebRedirects).open(_request(feed), timeout=silent_seconds) as response:
            return _body(response)
    except HTTPError as error:
        error.close()
        advice = "; copy its address from the calendar's settings again" if error.code in GONE else ""
        problem = f"its server answered with status {error.code}{advice}"
    except (OSError, HTTPException, ValueError) as error:
        cause = error.reason if isinstance(error, URLError) and isinstance(error.reason, OSError) else error
        problem = CAUSES.get(type(cause), f"the download failed ({type(cause).__name__})")
    # Raised out here, so that no traceback leads to an error that quotes the address.
    raise FeedError(problem)


def _request(feed: CalendarFeed) -> Request:
    parts = urlsplit(feed.url.get_secret_value())
    login, _, host = parts.netloc.rpartition("@")
    path, query = (quote(each, safe=punctuation) for each in (parts.path, parts.query))
    url = parts._replace(netloc=host, path=path, query=query).geturl()
    request = Request(url, headers={"Accept": "text/calendar, */*", "User-Agent": "nucleate"})
    if login:
        pair = unquote_to_bytes(login if ":" in login else f"{login}:")
        request.add_unredirected_header("Authorization", f"Basic {b64encode(pair).decode()}")
    return request


def _body(response: HTTPResponse) -> bytes:
    body, deadline = bytearray(), time.monotonic() + DOWNLOAD_SECONDS
    while chunk := response.read1(CHUNK_BYTES):
        body += chunk
        if len(body) + (response.length or 0) > MOST_BYTES:
            raise FeedError(f"it is larger than {MOST_BYTES // 2**20} MiB; `nucleate ingest` reads any size")
        if time.monotonic() > deadline:
            raise FeedError(f"the download took over {DOWNLOAD_SECONDS} s")
    if response.length:
        raise FeedError(CUT_OFF)
    return bytes(body)
