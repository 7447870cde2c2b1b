"""What a model is sent. Instructions go in the system turn, and stored text only in the user's, as JSON."""

import json
import re
import tomllib
from collections.abc import Sequence
from datetime import datetime
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from nucleate.graph.core.log import LoggedEvent
from nucleate.language.secrets import mask
from nucleate.schemas import Hit, Profile, limits
from nucleate.schemas.events.observations import byline
from nucleate.schemas.profile import PromptName

MESSAGE_CHARACTERS = 4000
EXCERPT_CHARACTERS = 600
TURN_MARK = re.compile(r"<|\[(?=/?[A-Z_]{3,}\])")
"""How the marks of chat templates start. Some servers read them in a message as the end of the turn."""

TEXT = {"type": "string"}


class Request(NamedTuple):
    messages: list[dict[str, str]]
    schema: dict[str, object]


def _object(**fields: object) -> dict[str, object]:
    return {"type": "object", "properties": fields, "required": [*fields], "additionalProperties": False}


def _list(item: object) -> dict[str, object]:
    return {"type": "array", "items": item, "maxItems": limits.FINDINGS}


SCHEMAS = {
    "read": _object(
        facts=_list(_object(subject=TEXT, predicate=TEXT, object=TEXT, ended={"type": "boolean"})),
        tasks=_list(_object(quote=TEXT, title=TEXT, due=TEXT)),
    ),
    "describe": _object(title=TEXT, summary=TEXT),
    "ask": _object(answer=TEXT, cites=_list({"type": "integer"}), search=TEXT),
}


@cache
def _instructions() -> dict[str, str]:
    return tomllib.loads(files(__package__).joinpath("prompts.toml").read_text(encoding="utf-8"))


def _request(job: str, profile: Profile, own: PromptName, data: object) -> Request:
    language = profile.language or f"the language of the {'question' if own == 'ask' else 'messages'}"
    parts = (
        _instructions()[job],
        _instructions()["data"],
        profile.prompts.get(own),
        f"Write titles, summaries and answers in {language}.",
    )
    content = TURN_MARK.sub(lambda mark: f"\\u{ord(mark[0]):04x}", json.dumps(data, ensure_ascii=False))
    turns = {"system": "\n".join(filter(None, parts)), "user": content}
    return Request([{"role": role, "content": text} for role, text in turns.items()], SCHEMAS[job])


def _item(at: datetime, speaker: str | None, text: str) -> dict[str, object]:
    return {"date": f"{at:%A %Y-%m-%d}"} | ({"speaker": speaker} if speaker else {}) | {"text": text}


def extraction_request(profile: Profile, text: str, speaker: str | None, at: datetime) -> Request:
    return _request("read", profile, "enrich", _item(at, speaker, text[:MESSAGE_CHARACTERS]))


def description_request(profile: Profile, events: Sequence[LoggedEvent]) -> Request:
    items = []
    for each in events:
        sent = vars(each.event)
        speaker = byline(sent.get("speaker"), sent.get("forwarded_from"))
        items.append(_item(each.at, speaker, each.event.wording[:EXCERPT_CHARACTERS]))
    return _request("describe", profile, "enrich", {"messages": items})


def answer_request(
    profile: Profile, question: str, evidence: Sequence[Hit], searched: Sequence[str]
) -> Request:
    items = [
        {"number": number} | _item(hit.at, hit.byline, hit.text[:EXCERPT_CHARACTERS])
        for number, hit in enumerate(evidence, 1)
    ]
    return _request(
        "ask",
        profile,
        "ask",
        {"evidence": items, "searched": [*map(mask, searched)], "question": mask(question)},
    )
