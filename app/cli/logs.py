"""The log of a command that keeps running. It never holds users' text."""

import json
import logging
import sys
from datetime import UTC, datetime
from traceback import extract_tb

from nucleate.cli.output import inert

NOISY_LIBRARIES = ("aiokafka", "faust", "mode", "neo4j", "asyncio")
CAUSES_SHOWN = 5


def quieten_libraries(level: int = logging.CRITICAL) -> None:
    """The clients log thousands of lines in a short outage, which Nucleate itself reports once."""
    for library in NOISY_LIBRARIES:
        logging.getLogger(library).setLevel(level)


def start_log(*, as_json: bool, verbose: bool = False) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines() if as_json else TextLines())
    logging.basicConfig(handlers=[handler], level=logging.WARNING)
    logging.captureWarnings(True)
    logging.getLogger("nucleate").setLevel(logging.INFO)
    quieten_libraries(logging.INFO if verbose else logging.CRITICAL)
    sys.excepthook = lambda _, error, __: logging.getLogger("nucleate").critical("Stopped", exc_info=error)


def _without_user_text(value: object) -> object:
    """An error of another library may quote what it was reading, so only its type is logged."""
    from nucleate.schemas.contract import NucleateError

    foreign = isinstance(value, BaseException) and not isinstance(value, NucleateError)
    return type(value).__name__ if foreign else value


def _message(record: logging.LogRecord) -> str:
    """Our own errors and the libraries' lines may quote an address with a login in it."""
    from nucleate.language.secrets import mask

    if record.args and isinstance(record.args, tuple):
        return mask(str(record.msg) % tuple(map(_without_user_text, record.args)))
    # Asyncio adds lines that spell out the task, and its error with it.
    return mask(record.getMessage().partition("\n")[0])


def _trace(record: logging.LogRecord) -> list[str]:
    """Each error's type and frames, and then its cause's."""
    lines, error = [], record.exc_info[1] if record.exc_info else None
    for _ in range(CAUSES_SHOWN):
        if error is None:
            break
        lines.append(type(error).__name__)
        lines += [
            f"  {each.filename}:{each.lineno} in {each.name}" for each in extract_tb(error.__traceback__)
        ]
        error = error.__cause__ or error.__context__
    return lines


class TextLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return "\n".join(
            [f"{self.formatTime(record)} {record.levelname} {inert(_message(record))}", *_trace(record)]
        )


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": _message(record),
        }
        return json.dumps(fields | ({"trace": trace} if (trace := _trace(record)) else {}))
