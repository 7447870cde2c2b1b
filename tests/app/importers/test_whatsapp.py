import pytest

from nucleate.importers import SourceError, SpaceDefaults
from tests.app.importers.reading import imported, said, zipped

MARK = "\u200e"
ANDROID = """\
19/06/2025, 09:00 - Messages and calls are end-to-end encrypted. Learn more.
19/06/2025, 09:00 - Bo Lind changed the group name from "Plot" to "Plot: 14"
19/06/2025, 09:01 - Bo Lind: Bring these:
twine

20/06/2025 10:00 - sow the beans
19/06/2025, 09:02 - Ada Quill: <Media omitted>
19/06/2025, 09:02 - Ada Quill: IMG-20250619-WA0001.jpg (file attached)
The crème hose
19/06/2025, 09:02 - Ada Quill: plan.pdf (file attached)
plan.pdf
19/06/2025, 09:03 - Bo Lind: This message was deleted
19/06/2025, 09:03 - Bo Lind: null
19/06/2025, 09:04 - Ada Quill: ok
19/06/2025, 09:04 - Ada Quill: ok
19/06/2025, 09:05 - +44 7700 900123: at six (or so) <This message was edited>
"""
IPHONE = f"""\
[19.06.25, 09:00:00] Bo Lind: {MARK}Viestit on salattu.
[19.06.25, 09:01:00] Bo Lind: hei
{MARK}[19.06.25, 09:02:00] Ada: {MARK}kuva jätetty pois
{MARK}[19.06.25, 09:02:10] Ada: the hose {MARK}<attached: 00000003-PHOTO.jpg>
{MARK}[19.06.25, 09:02:20] Ada: plan.pdf • {MARK}2 pages {MARK}document omitted
[19.06.25, 09:03:00] ~\u202fBo Lind: {MARK}POLL:
When?
"""


def test_only_what_people_wrote_is_a_message():
    assert said(ANDROID, me=("Ada",)) == [
        ("other", "Bo Lind", "Bring these:\ntwine\n\n20/06/2025 10:00 - sow the beans"),
        ("user", "Ada Quill", "The crème hose"),
        ("user", "Ada Quill", "ok"),
        ("user", "Ada Quill", "ok"),
        ("other", "+44 7700 900123", "at six (or so)"),
    ]


def test_an_iphones_notices_are_known_in_any_language_and_the_first_names_the_other_one():
    assert said(IPHONE) == [
        ("other", "Bo Lind", "hei"),
        ("user", "Ada", "the hose"),
        ("other", "Bo Lind", "POLL:\nWhen?"),
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_a_chat_reads_alike_however_it_was_saved(encoding, ending):
    saved = f"Our chat\n\n{ANDROID}\n\n".replace("\n", ending).encode(encoding)
    assert imported(saved) == imported(ANDROID)


def test_a_later_export_has_the_same_events_wherever_it_begins():
    first, lines = imported(ANDROID), ANDROID.splitlines(keepends=True)
    later = imported("".join(lines[6:]) + "21/06/2025, 09:04 - Ada Quill: ok\n")
    assert later[:-1] == first[1:]
    assert len({event.id for event in first + later}) == len(first) + 1


def test_a_sentence_keeps_its_id_when_the_contact_is_renamed():
    line = "19/06/2025, 09:05 - {}: the key to the shed is under the pot"
    assert imported(line.format("+44 7700 900123"))[0].id == imported(line.format("Cy"))[0].id


def test_pasted_messages_stay_in_the_one_that_quotes_them():
    pasted = "he wrote\n[1/23/24, 9:00:00 AM] Cy: no"
    assert said(f"{ANDROID}19/06/2025, 09:06 - Bo: {pasted}")[-1] == ("other", "Bo", pasted)


def test_an_overlong_message_is_split_and_loses_nothing():
    words = [f"wörd{number}" for number in range(100_000)]
    events = imported(f"19/06/2025, 09:01 - Bo: {' '.join(words)}")
    assert [word for event in events for word in event.text.split()] == words
    assert len({event.id for event in events}) == len(events) > 1


@pytest.mark.parametrize(
    ("name", "member"),
    [("WhatsApp Chat - Plot 14 (2).zip", "_chat.txt"), ("any.zip", "WhatsApp-Chat mit Plot 14.txt")],
)
def test_a_zipped_chat_is_named_as_whatsapp_named_it(name, member):
    events = imported(zipped({member: ANDROID, "IMG-1.jpg": b"\xff\xd8\0"}), name)
    assert [event.id for event in events] == [event.id for event in imported(ANDROID)]
    assert {event.thread for event in events} == {"WhatsApp: Plot 14"}


def test_a_chat_that_ends_inside_a_stamp_is_cut_off():
    with pytest.raises(SourceError, match="cut off on line 17"):
        imported(ANDROID + "19/06/2025, 09:")


@pytest.mark.parametrize("line", ["2025-06-19 09:00:00 - INFO: up", "2025-06-19 09:00:00: db: up"])
def test_a_programs_log_is_no_chat(line):
    with pytest.raises(SourceError, match="unknown format"):
        imported(line)


@pytest.mark.parametrize(("me", "owner"), [("ada  QUILL", "Ada Quill"), ("+447700900123", "+44 7700 900123")])
def test_the_owner_is_found_however_the_name_is_typed(me, owner):
    assert {speaker for role, speaker, _ in said(ANDROID, me=(me,)) if role == "user"} == {owner}


def test_the_owner_speaks_under_the_name_that_the_space_knows():
    home = {"load_defaults": lambda: SpaceDefaults(owner="Ada")}
    assert said(ANDROID, **home)[1][:2] == ("user", "Ada Quill")
    assert said(ANDROID, me=("447700900123",), **home)[-1][:2] == ("user", "Ada")


@pytest.mark.parametrize("me", [(), ("Zeno",)])
def test_without_an_owner_the_speakers_are_listed(me):
    notes = []
    assert {role for role, *_ in said(ANDROID, me=me, on_note=notes.append)} == {"other"}
    assert "'Ada Quill', 'Bo Lind'" in notes[0]


def test_a_misspelled_or_shared_name_stops_the_import():
    with pytest.raises(SourceError, match="give --me 'Ada Quill'"):
        imported(ANDROID, me=("Ada Quil",))
    with pytest.raises(SourceError, match="could be 'Ada Moss', 'Ada Quill'"):
        imported(ANDROID + "19/06/2025, 09:06 - Ada Moss: hi", me=("Ada",))


def test_loose_accents_and_trailing_spaces_change_nothing():
    assert imported(ANDROID.replace("è", "e\u0300").replace("\n", " \n")) == imported(ANDROID)


def test_a_chat_of_nothing_but_notices_says_so():
    notes = []
    assert imported(ANDROID.splitlines()[0], on_note=notes.append) == []
    assert notes == ["sample: it is empty, or holds only notices and media"]
