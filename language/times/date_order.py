"""Whether people in a zone write the day before the month."""

from functools import cache
from importlib.resources import files

MONTH_FIRST_COUNTRIES = frozenset(("US", "CA", "PH", "PR", "GU", "CN", "JP", "KR", "TW"))


@cache
def _day_first_zones() -> frozenset[str]:
    lines = files("tzdata").joinpath("zoneinfo", "zone.tab").read_text("utf-8").splitlines()
    rows = [line.split("\t") for line in lines if not line.startswith("#")]
    return frozenset(zone for country, _, zone, *_ in rows if country not in MONTH_FIRST_COUNTRIES)


def is_day_first(zone: str | None) -> bool:
    return zone in _day_first_zones()
