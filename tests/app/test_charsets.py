"""Small files in each encoding that people save them in."""

import pytest

from nucleate.charsets import SAMPLE_BYTES, to_utf8
from nucleate.toml_files import read_toml
from tests.app.importers.calendars import calendar, entry
from tests.app.importers.reading import chat, events, imported, outline

WESTERN = [
    *("café", "Zoë", "Käse kaufen", "à demain", "São Paulo", "Hyvää päivää", "£5 for lunch", "20°C", "20 €"),
    *("Grüße aus München", "Não esqueça a reunião às três", "\u201cI\u2019m late\u201d", "«\xa0été\xa0»"),
]
RUSSIAN = ["Встреча", "Купить молоко", "Нужно вернуть лестницу до среды.", "Отчёт за июнь"]
JAPANESE = ["会議", "歯医者の予約", "ミーティング", "明日は東京で打ち合わせがあります"]
UNICODE = [*WESTERN, *RUSSIAN, *JAPANESE, "ok 👍", "┌──┬──┐", "charset=koi8-r é", "plain"]
FILES = [
    "# Notes\n\n%s\n",
    "19/06/2025, 09:01 - Bo: %s\n19/06/2025, 09:02 - Ada: ok",
    "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:a1\nSUMMARY:%s\nEND:VEVENT\nEND:VCALENDAR\n",
    'owner = "%s"\n',
]


@pytest.mark.parametrize(
    ("encoding", "texts"),
    [
        ("cp1252", WESTERN),
        ("cp1251", RUSSIAN),
        ("shift_jis", JAPANESE),
        *((name, UNICODE) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
    ],
)
def test_a_short_file_reads_rightly(encoding, texts):
    # Left to choose among all these encodings, charset-normalizer reads "café" and "Käse kaufen" in
    # Windows-1252 as Russian and Japanese, and "20°C" in UTF-8 as Japanese. So we narrow its choice.
    files = [file % text for file in FILES for text in texts]
    assert [to_utf8(file.replace("\n", "\r\n").encode(encoding)).decode() for file in files] == files


def test_a_windows_1251_note():
    (event,) = imported("# Дела\r\nКупить молоко\r\n".encode("cp1251"), "todo.md")  # noqa: RUF001
    assert event.text.split() == ["#", "Дела", "Купить", "молоко"]


def test_a_shift_jis_calendar():
    # The second byte of 予 is a backslash, which must not be taken for an escape.
    (event,) = events(calendar(entry("SUMMARY:歯医者の予約", "LOCATION:東京")).encode("shift_jis"))
    assert (event.title, event.location) == ("歯医者の予約", "東京")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_a_settings_file(encoding):
    assert read_toml('data = "C:/Users/Zoë"\r\n'.encode(encoding)) == {"data": "C:/Users/Zoë"}


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(encoding):
    text = "plain words\n" * SAMPLE_BYTES + "café"
    assert to_utf8(text.encode(encoding)).decode() == text


@pytest.mark.parametrize(("line", "encoding"), [("🍮🍮 x\n", "utf-16-le"), ("歯医者の予約\n", "shift_jis")])
@pytest.mark.parametrize("shift", range(4))
def test_the_sample_may_end_inside_a_character(line, encoding, shift):
    text = "x" * shift + line * (SAMPLE_BYTES // 10)
    assert to_utf8(text.encode(encoding)).decode() == text


def test_damage_does_not_change_the_encoding_of_the_rest():
    # For charset-normalizer one bad byte rules UTF-8 out, which would garble a file that was cut off.
    assert to_utf8("crème brûlée, café".encode()[:-1]).startswith("crème brûlée".encode())


def test_json_events_are_never_read_in_a_code_page():
    data = chat("café").encode("cp1252")
    assert outline(data) == [(1, "not_unicode")]
