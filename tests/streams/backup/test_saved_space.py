"""A space that is saved to a file and restored, within a mode and across the two."""

import codecs
from datetime import timedelta

import pytest

from nucleate import NucleateError
from tests.commands import nucleate
from tests.logs import START, chat, mixed_log


def lived_in(memory, space):
    tasks = [chat(space, f"I need to {task}") for task in ("wax the canoe", "email the landlord")]
    memory.publish([*mixed_log(space, 80), *tasks])
    memory.feedback(space, memory.intents(space)[0].id, "dismiss")
    memory.forget(space, "m40")
    return memory.export(space)


def test_a_space_moves_there_and_back(either, memory, space, tmp_path):
    graph, file = lived_in(memory, space), tmp_path / "saved"
    memory.save(space, file)
    signals = either.restore(file).signals
    assert {signal.type for signal in signals} == {"intent.crystallized", "space.refolded"}
    assert either.export(space) == graph
    assert len(either.publish(mixed_log(space, 80)).repeated) == 80
    either.save(space, file)
    memory.restore(file, space="copy")
    assert memory.export("copy") == graph


def test_an_erased_space_is_restored_with_its_answers_to_nudges(either, space, tmp_path):
    tasks = ("remind me at 10am to call the vet", "remind me at 11am to water the ferns")
    either.publish([chat(space, text, at=START, timezone="UTC") for text in tasks])
    receipts = [either.advance(space, START + timedelta(hours=hours)) for hours in (1, 2)]
    first, _ = [signal for each in receipts for signal in each.signals if signal.nudge]
    either.publish(chat(space, "done", at=START + timedelta(hours=2), reply_to=first.id))
    graph = either.export(space)
    nucleate("save", tmp_path / "saved", "--space", space)
    either.erase(space)
    nucleate("restore", tmp_path / "saved")
    assert either.export(space) == graph
    assert [signal for signal in either.advance(space).signals if signal.nudge] == []


def test_a_bom_and_crlf_do_no_harm(memory, tmp_path):
    graph, file = lived_in(memory, "ada"), tmp_path / "saved"
    memory.save("ada", file)
    file.write_bytes(codecs.BOM_UTF8 + file.read_bytes().replace(b"\n", b"\r\n"))
    memory.restore(file, space="copy")
    assert memory.export("copy") == graph


@pytest.mark.parametrize(
    ("spoil", "error"),
    [
        (lambda data: data[: len(data) // 2], "truncated"),
        (lambda data: data[: data.rindex(b'{"sha256')], "truncated"),
        (lambda data: data.replace(b"canoe", b"kayak"), "checksum"),
        (lambda data: data.replace(b'"version": 2', b'"version": 3'), "Upgrade Nucleate"),
        (lambda _: b'{"type": "chat"}\n', "not written by"),
        (lambda _: b"\xff\x00", "not written by"),
        (lambda _: b"", "not written by"),
    ],
)
def test_a_spoilt_file_changes_nothing(memory, tmp_path, spoil, error):
    file = tmp_path / "saved"
    memory.publish([chat("ada", "a note"), chat("ada", "I need to wax the canoe")])
    memory.save("ada", file)
    file.write_bytes(spoil(file.read_bytes()))
    with pytest.raises(NucleateError, match=error):
        memory.restore(file, space="copy")
    assert [each.name for each in memory.spaces()] == ["ada"]


def test_only_a_used_space_is_saved_and_only_an_empty_one_restored(either, space, tmp_path):
    with pytest.raises(NucleateError, match="no space"):
        either.save(space, tmp_path / "saved")
    either.publish(chat(space, "a note"))
    either.save(space, tmp_path / "saved")
    before = either.spaces()
    with pytest.raises(NucleateError, match="not empty"):
        either.restore(tmp_path / "saved")
    assert either.spaces() == before
