"""Spans that are known to be a time, as said on Wednesday 11 June 2025 at 10:30 in Berlin."""

import re
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nucleate.language.times import TimeMention, read_times

NOW = datetime(2025, 6, 11, 10, 30, tzinfo=ZoneInfo("Europe/Berlin"))
PARTS = {(8, 12): "morning", (12, 18): "afternoon", (18, 22): "evening", (20, 0): "night"}
LINES = Path(__file__).with_name("due_times.txt").read_text("utf-8").splitlines()
PHRASES = [tuple(line.split(" = ")) for line in LINES if " = " in line and not line.startswith("#")]


def read(marked: str, **options: bool) -> list[TimeMention]:
    """Read a text whose spans are in square brackets."""
    spans = [(m.start() - 2 * n, m.end() - 2 * n - 2) for n, m in enumerate(re.finditer(r"\[.*?]", marked))]
    return read_times(re.sub(r"[][]", "", marked), spans, NOW, **options)


def shown(mentions: list[TimeMention]) -> str:
    return " ; ".join(map(one_shown, mentions)).replace("2025-", "")


def one_shown(mention: TimeMention) -> str:
    start, end = mention.start, mention.end
    when = f"{start:%F}"
    if mention.grain == "time":
        when += f" {start:%H:%M}"
    elif mention.grain == "part":
        when += f" {PARTS.get((start.hour, end.hour))}"
    elif (end - start).days > 1:
        when += f"..{end:%F}"
    return " ".join(filter(None, [when, mention.role != "at" and mention.role, mention.rule]))


@pytest.mark.parametrize(("phrase", "expected"), PHRASES)
def test_everyday_times_are_read_in_each_language(phrase, expected):
    assert shown(read(f"[{phrase.replace(' | ', '] … [')}]")) == expected


@pytest.mark.parametrize(
    "marked",
    [
        "herinner me [morgen om half negen]",
        "herinner me morgen [half 9]",
        "[明後日の3時]に電話",
        "[15分]ごとに",
        "[kal 5 baje] yaad dilana",
        "kal [5] baje yaad dilana",
        "[i morgen klokken 7]",
        "[พรุ่งนี้ 7:30]",
        "[morgen] anrufen, [wenn ich zu Hause bin]",
        "[zwei Tage vor dem Urlaub]",
        "[vor 2 Tagen]",
        "[三天前]",
        "[el 31 de febrero]",
        "[a las 27]",
        "[vendredi 21 juin]",
        "[pour une heure]",
        "[demain] ou plutôt [hier]",
        "[30 minutes before]",
        "[tomorrow after]",
        "[an hour before the meeting tomorrow]",
        "[not tomorrow]",
        "[for 7 days]",
        "[every other blue moon at 5pm]",
        "[ ]",
        "no span",
    ],
)
def test_a_time_that_is_not_wholly_understood_is_not_read(marked):
    assert read(marked) == []


@pytest.mark.parametrize(
    "marked",
    [
        "Erinnere [mich morgen um 17 Uhr daran,] zu zahlen",
        "Recuérdame [mañana a las 5 de la tarde que] pague",
        "Rappelle-[moi demain à 17h de] payer",
        "Ricordami [domani alle 17 di] pagare",
        "提醒[我明天下午五点的]会议",
        "remind [me tomorrow at 5pm to] pay",
        "pay [tomorrow at 5pm.]",
        "zahlen mor[gen um 17]:00",
    ],
)
def test_a_slip_at_the_edge_of_a_span_does_no_harm(marked):
    assert shown(read(marked)) == "06-12 17:00"


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("wake me [at 6] [tomorrow]", "06-12 06:00"),
        ("Weck mich [morgen um sechs]", "06-12 06:00"),
        ("Ruf mich [morgen um sechs] an", "06-12 18:00"),
        ("la cena es [mañana a las 9]", "06-12 21:00"),
        ("[明天六点]叫醒我", "06-12 06:00"),
        ("set an alarm [for Friday at 12]", "06-13 12:00"),
        ("remind me to pay [7/8]", "07-08"),
        ("rappelle-moi de payer [7/8]", "08-07"),
        ("提醒我[7/8]交房租", "07-08"),
        ("rappelle-moi [14h]", "06-11 14:00"),
    ],
)
def test_the_words_around_a_span_settle_what_it_leaves_open(marked, expected):
    assert shown(read(marked)) == expected


def test_day_first_orders_english_dates():
    assert shown(read("remind me to pay [on 7/8]", day_first=True)) == "08-07"


def test_a_mention_has_the_original_words_and_never_the_task_between_two_pieces():
    (together,) = read("Bitte [am Freitag] [um 17:30] zahlen")
    (apart,) = read("Bitte [am Freitag] zahlen, [um 17:30]")
    assert (together.text, together.span) == ("am Freitag um 17:30", (6, 25))
    assert (apart.text, apart.span, apart.start) == ("am Freitag", (6, 16), together.start)


def test_a_clock_time_alone_is_undated():
    assert [each.dated for each in read("[a las 5]") + read("[hoy a las 5]")] == [False, True]


def test_a_naive_moment_or_a_span_outside_the_text_is_an_error():
    with pytest.raises(ValueError, match="has no zone"):
        read_times("morgen", [(0, 6)], NOW.replace(tzinfo=None))
    with pytest.raises(ValueError, match="is not in a text of 6 characters"):
        read_times("morgen", [(0, 7)], NOW)


WORDS = sorted({word for phrase, _ in PHRASES for word in phrase.split()} | {"0", "99999", "²", "٣", "#5"})


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=5).map(" ".join))
def test_no_text_causes_an_error(text):
    for mention in read_times(text, [(0, len(text))], NOW):
        assert text[slice(*mention.span)] == mention.text
        assert mention.start.timestamp() <= mention.end.timestamp()
