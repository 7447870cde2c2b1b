"""Results as short lines for a prompt. A person's words never begin a line of their own."""

from collections.abc import Iterable
from datetime import datetime
from zoneinfo import ZoneInfo

from nucleate.language.wording.lines import excerpt
from nucleate.schemas import AgendaItem, Hit, Intent, Node, Receipt
from nucleate.schemas.events.observations import byline
from nucleate.schemas.results.snapshot import tokens_in

LINE_CHARACTERS = 400
RESULT_TOKENS = 3000
DETAILS = ("speaker", "kind", "status", "summary", "profile", "rhythm", "context", "poles")


def line(text: str, most: int = LINE_CHARACTERS) -> str:
    words = " ".join(text[: 4 * most].split())
    return words if len(words) <= most else f"{words[: most - 1]}…"


def listing(items: Iterable[str], if_empty: str) -> str:
    return fitted("\n".join(f"- {item}" for item in items)) or if_empty


def fitted(text: str) -> str:
    lines, left = text.split("\n"), RESULT_TOKENS
    for count, each in enumerate(lines):
        if (left := left - tokens_in(each)) < 0:
            return "\n".join([*lines[:count], f"({len(lines) - count} more lines. Ask for less at a time.)"])
    return text


def moment(at: datetime, zone: ZoneInfo, all_day: bool = False) -> str:
    return f"{at:%a %Y-%m-%d}" if all_day else f"{at.astimezone(zone):%a %Y-%m-%d %H:%M}"


def now(zone: ZoneInfo) -> str:
    return f"It is {moment(datetime.now(zone), zone)} ({zone.key})."


def intent(each: Intent, zone: ZoneInfo) -> str:
    details = [
        each.due and f"due {moment(each.due, zone, each.all_day)}",
        each.status != "open" and each.status,
        each.priority != "normal" and f"{each.priority} priority",
        each.rule and "repeats",
        each.asked_by and f"for {line(each.asked_by)}",
    ]
    return f"{line(each.title)}{_bracketed(details)} [{each.id}]"


def hit(each: Hit, query: str, zone: ZoneInfo) -> str:
    source = line(each.byline) if each.type == "event" else each.type
    doubts = [each.use != "cite" and each.use, each.corrected_by and "since corrected"]
    opening = " ".join(filter(None, (moment(each.at, zone), source)))
    return (
        f"{opening}: {line(excerpt(each.text, query, LINE_CHARACTERS))}{_bracketed(doubts)} [{line(each.id)}]"
    )


def node(each: Node, zone: ZoneInfo) -> str:
    """An event goes by its producer's id, which is what `forget` and `correct` take."""
    fields = dict(each)
    fields["speaker"] = byline(fields.get("speaker"), fields.get("forwarded_from"))
    details = [fields.get(name) for name in DETAILS if fields.get(name) not in ("holds", "active")]
    when = fields.get("at") or fields.get("last_at")
    title = line(fields.get("title") or fields.get("text") or "(untitled)")
    said = [line(" or ".join(each) if isinstance(each, list) else str(each)) for each in details if each]
    return (
        f"{title}{_bracketed([*said, when and moment(when, zone)])} [{line(fields.get('event_id', each.id))}]"
    )


def occurrence(each: AgendaItem, zone: ZoneInfo) -> str:
    same_day = each.end.astimezone(zone).date() == each.start.astimezone(zone).date()
    end = f"{each.end.astimezone(zone):%H:%M}" if same_day else moment(each.end, zone)
    span = moment(each.start, zone, each.all_day) + ("" if each.all_day else f" to {end}")
    details = [line(each.location), each.status != "confirmed" and each.status]
    return f"{span}: {line(each.title)}{_bracketed(details)}"


def outcome(receipt: Receipt, done: str, zone: ZoneInfo) -> str:
    """What a command changed. A refusal is raised."""
    if receipt.rejected:
        raise ValueError(f"Refused: {receipt.rejected[0].reason}.")
    changes = []
    for signal in receipt.signals:
        what = signal.type.replace(".", " ").replace("intent crystallized", "new intent")
        if isinstance(signal.node, Intent) and not signal.nudge:
            changes.append(f"{what}: {intent(signal.node, zone)}")
        elif signal.type in ("decision.reversed", "calendar.clash"):
            changes.append(f"{what}: {line(signal.why)}")
    copies = receipt.deletion.describe() if receipt.deletion else None
    return "\n".join(filter(None, (done, copies, listing(changes, ""))))


def _bracketed(details: Iterable[object]) -> str:
    return f" ({said})" if (said := "; ".join(str(each) for each in details if each)) else ""
