"""One request to an OpenAI-compatible endpoint. No error quotes it or its reply: both can hold the key."""

import json
import time
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlsplit

from nucleate.streams.enrich.prompts import Request

if TYPE_CHECKING:
    from ssl import SSLContext

REPLY_BYTES = 1024 * 1024
LONGEST_RETRY_SECONDS = 7 * 24 * 3600
LOOPBACK = ("localhost", "127.0.0.1", "::1")
REFUSED_REQUEST = (400, 413, 422)
HINTS = {
    401: "check NUCLEATE_LLM_KEY",
    403: "check NUCLEATE_LLM_KEY",
    404: "check NUCLEATE_LLM_URL, which usually ends in /v1, and NUCLEATE_LLM_MODEL",
}
DIALECTS = (
    ("json_schema", "max_tokens"),
    ("json_schema", "max_completion_tokens"),
    ("json_object", "max_tokens"),
    (None, "max_tokens"),
)
"""The reply format, and the name of the limit on its length. Endpoints refuse those that they do not know."""


class ModelError(Exception):
    """The model gave nothing of use."""


class BadReplyError(ModelError):
    """The endpoint answered, but not usefully. The fault may lie with this one request."""


class UnavailableError(ModelError):
    def __init__(self, why: str, retry_after: float | None = None, *, spent: bool = False) -> None:
        super().__init__(why)
        self.retry_after, self.spent = retry_after, spent


class Completion(NamedTuple):
    text: str
    tokens: int | None


@dataclass
class Endpoint:
    url: str
    model: str
    key: str | None = field(repr=False)
    timeout_seconds: float
    reply_tokens: int
    dialect: int = 0
    """The index of the first of `DIALECTS` that has worked."""

    def complete(self, request: Request) -> Completion:
        for dialect in range(self.dialect, len(DIALECTS)):
            status, retry_after, content = self._post(self._body(request, *DIALECTS[dialect]))
            if status == 200:
                self.dialect = dialect
                return _completion(content)
            if status not in REFUSED_REQUEST:
                why = "; ".join(filter(None, (f"The endpoint answered {status}", HINTS.get(status))))
                raise UnavailableError(f"{why}.", _seconds(retry_after))
        raise BadReplyError("The endpoint refused the request; check NUCLEATE_LLM_MODEL.")

    def _body(self, request: Request, form: str | None, limit: str) -> dict[str, object]:
        body: dict[str, object] = {
            "model": self.model,
            "messages": request.messages,
            limit: self.reply_tokens,
        }
        if limit == "max_tokens":
            body["temperature"] = 0
        if form:
            schema = {"name": "reply", "strict": True, "schema": request.schema}
            body["response_format"] = {"type": form} | ({form: schema} if form == "json_schema" else {})
        return body

    def _post(self, body: dict[str, object]) -> tuple[int, str, bytes]:
        import httpx

        parts = urlsplit(self.url)
        path = parts.path.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        deadline, content = time.monotonic() + self.timeout_seconds, bytearray()
        silent = UnavailableError(f"The endpoint gave no answer in {self.timeout_seconds:g} s.", spent=True)
        remote = parts.hostname not in LOOPBACK
        try:
            with (
                httpx.Client(timeout=self.timeout_seconds, trust_env=remote, verify=_tls()) as client,
                client.stream(
                    "POST", parts._replace(path=path).geturl(), json=body, headers=headers
                ) as reply,
            ):
                for chunk in reply.iter_bytes() if reply.status_code == 200 else ():
                    content += chunk
                    if time.monotonic() > deadline:
                        raise silent
                    if len(content) > REPLY_BYTES:
                        raise BadReplyError("The endpoint's reply is over 1 MiB.")
                return reply.status_code, reply.headers.get("Retry-After", ""), bytes(content)
        except httpx.ReadTimeout:
            raise silent from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            why = f"Cannot reach the endpoint ({type(error).__name__}); check NUCLEATE_LLM_URL."
            raise UnavailableError(why) from None


@cache
def _tls() -> "SSLContext":
    import httpx

    return httpx.create_ssl_context()


def _seconds(retry_after: str) -> float | None:
    """It is a number of seconds, or an HTTP date."""
    try:
        if retry_after.strip().replace(".", "", 1).isdecimal():
            return min(float(retry_after), LONGEST_RETRY_SECONDS)
        return min(parsedate_to_datetime(retry_after).timestamp() - time.time(), LONGEST_RETRY_SECONDS)
    except (ValueError, OverflowError):
        return None


def _completion(content: bytes) -> Completion:
    try:
        reply: Any = json.loads(content)
        text, tokens = (
            reply["choices"][0]["message"]["content"],
            (reply.get("usage") or {}).get("total_tokens"),
        )
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise BadReplyError("The endpoint's reply is no chat completion; check NUCLEATE_LLM_URL.") from None
    return Completion(
        text if isinstance(text, str) else "", tokens if isinstance(tokens, int) and tokens > 0 else None
    )
