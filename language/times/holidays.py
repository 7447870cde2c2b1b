"""Holidays, by the shape of their names."""

from collections.abc import Callable
from datetime import date, timedelta

from dateutil.easter import easter

from nucleate.language.times.gregorian import add_months, nth_weekday

_Feast = Callable[[int], date]
_MONDAY, _THURSDAY, _FRIDAY, _SUNDAY = 0, 3, 4, 6
_HIJRI_EPOCH = 227_014
"""The ordinal of the first day of the tabular Islamic calendar, by the astronomical reckoning."""


def _fixed(month: int, day: int) -> _Feast:
    return lambda year: date(year, month, day)


def _floating(month: int, nth: int, weekday: int, later: int = 0) -> _Feast:
    return lambda year: nth_weekday(date(year, month, 1), nth, weekday) + timedelta(later)


def _from_easter(days: int) -> _Feast:
    return lambda year: easter(year) + timedelta(days)


def _islamic(day_of_year: int) -> _Feast:
    def first_in(year: int) -> date:
        new_year = date(year, 1, 1).toordinal()
        near = (new_year - _HIJRI_EPOCH) * 30 // 10_631
        days = (
            _HIJRI_EPOCH + 354 * n + (14 + 11 * n) // 30 + day_of_year - 1 for n in range(near - 1, near + 3)
        )
        return date.fromordinal(min(day for day in days if day >= new_year))

    return first_in


HOLIDAYS: dict[str, _Feast] = {
    "new year|years ['s] day": _fixed(1, 1),
    "new year|years ['s]": _fixed(1, 1),
    "the new year": _fixed(1, 1),
    "new year|years ['s] eve": _fixed(12, 31),
    "nye": _fixed(12, 31),
    "australia day": _fixed(1, 26),
    "groundhog day": _fixed(2, 2),
    "[st|saint] valentine|valentines ['s] day": _fixed(2, 14),
    "valentines": _fixed(2, 14),
    "[international] women|womens ['s] day": _fixed(3, 8),
    "st|saint [.] patrick|patricks ['s] [day]": _fixed(3, 17),
    "april fool|fools ['s|'] [day]": _fixed(4, 1),
    "earth day": _fixed(4, 22),
    "st|saint [.] george|georges ['s] day": _fixed(4, 23),
    "anzac day": _fixed(4, 25),
    "may day": _fixed(5, 1),
    "[international] worker|workers ['s|'] day": _fixed(5, 1),
    "cinco de mayo": _fixed(5, 5),
    "juneteenth": _fixed(6, 19),
    "canada day": _fixed(7, 1),
    "independence day": _fixed(7, 4),
    "bastille day": _fixed(7, 14),
    "halloween": _fixed(10, 31),
    "all saints ['] day": _fixed(11, 1),
    "all souls ['] day": _fixed(11, 2),
    "guy fawkes day|night": _fixed(11, 5),
    "bonfire night": _fixed(11, 5),
    "veterans|remembrance|armistice ['] day": _fixed(11, 11),
    "christmas eve": _fixed(12, 24),
    "christmas": _fixed(12, 25),
    "christmas day": _fixed(12, 25),
    "boxing day": _fixed(12, 26),
    "twelfth night": _fixed(1, 5),
    "burns night": _fixed(1, 25),
    "flag day": _fixed(6, 14),
    "all hallows ['] eve": _fixed(10, 31),
    "hogmanay": _fixed(12, 31),
    "washington|washingtons ['s] birthday": _floating(2, 3, _MONDAY),
    "arbor day": _floating(4, -1, _FRIDAY),
    "trinity sunday": _from_easter(56),
    "mlk day": _floating(1, 3, _MONDAY),
    "martin luther king [jr] [.] day": _floating(1, 3, _MONDAY),
    "president|presidents ['s|'] day": _floating(2, 3, _MONDAY),
    "mother|mothers ['s|'] day": _floating(5, 2, _SUNDAY),
    "memorial day": _floating(5, -1, _MONDAY),
    "father|fathers ['s|'] day": _floating(6, 3, _SUNDAY),
    "labor day": _floating(9, 1, _MONDAY),
    "columbus day": _floating(10, 2, _MONDAY),
    "thanksgiving": _floating(11, 4, _THURSDAY),
    "thanksgiving day": _floating(11, 4, _THURSDAY),
    "black friday": _floating(11, 4, _THURSDAY, later=1),
    "cyber monday": _floating(11, 4, _THURSDAY, later=4),
    "shrove tuesday": _from_easter(-47),
    "pancake day": _from_easter(-47),
    "mardi gras": _from_easter(-47),
    "ash wednesday": _from_easter(-46),
    "mothering sunday": _from_easter(-21),
    "palm sunday": _from_easter(-7),
    "maundy thursday": _from_easter(-3),
    "good friday": _from_easter(-2),
    "holy saturday": _from_easter(-1),
    "easter": _from_easter(0),
    "easter sunday|day": _from_easter(0),
    "easter monday": _from_easter(1),
    "ascension day": _from_easter(39),
    "pentecost": _from_easter(49),
    "whit sunday": _from_easter(49),
    "whit monday": _from_easter(50),
    "corpus christi day": _from_easter(60),
    "eid [-] al|ul [-] fitr": _islamic(267),
    "eid [-] al|ul [-] adha": _islamic(335),
}


def is_movable(holiday: str | None, day: date) -> bool:
    """Whether a holiday that falls on `day` has another date a year on, which no yearly rule can follow."""
    return holiday is not None and HOLIDAYS[holiday](day.year + 1) != add_months(day, 12)
