"""What an event may hold. Anything larger is refused before it costs time or memory."""

from datetime import timedelta

EVENT_BYTES = 512 * 1024
META_BYTES = 4 * 1024
NESTING_LEVELS = 32
SPACE_CHARACTERS = 128
LABEL_CHARACTERS = 1024
RESULT_CHARACTERS = 4096
TAGS = 64
CLOCK_LEAD = timedelta(days=1)
"""How far an event's `at` may run ahead of both its arrival and the space's last tick."""

CLOCK_SKEW = timedelta(seconds=5)
"""How far two clocks that are both right may differ."""

STAMP_SKEW = timedelta(minutes=5)
"""An event whose `at` runs further ahead of its arrival is read as of its arrival."""

TICK_LEAP = timedelta(days=180)
"""How far one published tick may take a space into the future, where no timers run."""

HISTORIC_AGE = timedelta(days=1)
"""An event that arrives this long after it happened is history, not news."""

AGENDA_ITEMS = 50_000
EVIDENCE_IDS = 20
RECALLED_IDS = 200
PHRASE_CHARACTERS = 200
FINDINGS = 8
POLES = 8
STATE_DAYS = 90
HITS = 1000
ARGUMENT_CHARACTERS = 64 * 1024
PAGE_ITEMS = 10_000
COUNT = 2**31
SEQ = 10**15
REJECT_EXCERPT_BYTES = 4 * 1024
