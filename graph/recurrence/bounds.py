"""What keeps a strange rule cheap. Work is counted in steps, so that every machine stops alike."""

FRUITLESS_PERIODS = 1000
"""A rule ends after this many empty periods in a row. Below DAILY, a whole day is one period."""

COUNTED_DAYS = 10_000
"""A COUNT that is not used up after this many matching days and empty periods is ignored."""

CALENDAR_CYCLE_YEARS = 41
"""So many years in a row hold a common and a leap year that start on each weekday."""

CACHED_RULES = 1024
CACHED_YEARS = 2048
