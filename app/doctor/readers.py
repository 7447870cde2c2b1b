"""The check of which reader has read the stored messages."""

from nucleate import wiring
from nucleate.doctor.finding import Finding
from nucleate.settings import Settings
from nucleate.streams.core.rebuilding import has_old_readings

MEND = "Their intents stay as they are. `nucleate rebuild --outdated --reread` judges those messages anew."


def readers(settings: Settings) -> str | Finding:
    metas = [meta for meta in wiring.inspect_spaces(settings) if not meta.empty]
    if behind := sum(map(has_old_readings, metas)):
        detail = f"An older reader has read messages in {behind:,} of {len(metas):,} spaces."
        return Finding("reader", "warn", detail, MEND)
    return "No message was read by an older reader."
