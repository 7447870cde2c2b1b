"""The fuzzer's targets hold on its seeds, and its test of linear time can fail."""

import pytest

from tests.fuzzing import pumping
from tests.fuzzing.pumping import Pump, outgrows
from tests.fuzzing.seeds import seeds
from tests.fuzzing.targets import TARGETS


@pytest.mark.parametrize("target", TARGETS)
def test_no_seed_breaks_its_parser(target):
    found = seeds(target)
    assert len(found) > 50
    for data in found:
        TARGETS[target](data)


@pytest.mark.parametrize(("power", "caught"), [(1, False), (2, True)])
def test_pumping_tells_quadratic_time_from_linear(monkeypatch, power, caught):
    monkeypatch.setattr(pumping, "_seconds", lambda _, data: (len(data) / 50_000) ** power)
    assert bool(outgrows(None, Pump(b"a", b"b1", b"c", numbered=True), 256_000)) == caught
