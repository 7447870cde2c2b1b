"""Times that come round again."""

from nucleate.language.times import doubts as d
from nucleate.language.times.shapes.notation import TO, shape

RECURRENCES = [
    shape("every|each [single] UNIT>every", d.EVERY),
    shape("every|each other|second|alternate UNIT>every", interval=2),
    shape("every AMOUNT|NTH>interval [of] UNIT>every"),
    shape("every half [an] hour", every="minute", interval=30),
    shape("once a|an|per|every UNIT>every"),
    shape("once every AMOUNT>interval UNIT>every"),
    shape("EVERY>every", d.HABIT),
    shape("nightly", d.HABIT, every="day", part="night"),
    shape("every|each PART>part", every="day"),
    shape("every|each EACH_WEEKDAY>weekdays", every="week"),
    shape("every|each business|working|work|week day", every="week", weekdays=(0, 1, 2, 3, 4)),
    shape("every|each other|second|2nd|alternate EACH_WEEKDAY|WEEKDAYS>weekdays", every="week", interval=2),
    shape("alternate|alternating WEEKDAYS>weekdays", every="week", interval=2),
    shape("every|each NTH>nth ANY_WEEKDAY>weekday of|in the|each|every month", every="month"),
    shape("every|each first|1st|last>nth ANY_WEEKDAY>weekday", every="month"),
    shape("every|each third|3rd|fourth|4th>interval EACH_WEEKDAY>weekdays", every="week"),
    shape("every|each ORDINAL>day [of the month]", d.CLOSED, every="month"),
    shape("every|each", d.needs("month holiday"), every="year"),
    shape(f"every|each ANY_WEEKDAY>from_weekday {TO} ANY_WEEKDAY>to_weekday", every="week"),
    shape(f"ANY_WEEKDAY>from_weekday {TO} ANY_WEEKDAY>to_weekday", d.LISTED),
    shape("WEEKDAYS|EACH_WEEKDAY>weekdays", d.LISTED),
    shape("WEEKDAYS>weekdays", d.PLURAL_DAYS, every="week"),
    shape("EACH_WEEKDAY>weekdays PARTS>part", every="week"),
]
