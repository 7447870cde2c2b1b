"""Every public name is a line in promises/. docs/api.md says what is public."""

import inspect

import pytest

from tests.surface import models, python
from tests.surface.pins import BREAKS, OFFERS, offered, promised, upgrade_steps, withdrawn

BROKEN = """Programs rely on these lines of tests/surface/promises/{name}.txt, which no longer hold:
{lines}
Keep the old form working. Edit a line by hand only where the new one allows all that it did.
If users gain by the break, give its upgrade step in CHANGELOG.md, and list the line in breaks.toml.
"""
UNRECORDED = """These are public, but not in tests/surface/promises/{name}.txt:
{lines}
Hide them, or describe them in the docs and record them with `python -m tests.surface`.
"""


@pytest.mark.parametrize("name", OFFERS)
def test_what_is_public_is_what_was_promised(name):
    before, now = promised(name), offered(name)
    complaints = [
        text.format(name=name, lines="\n".join(f"  {line}" for line in sorted(lines)))
        for text, lines in ((BROKEN, before - now - withdrawn(name)), (UNRECORDED, now - before))
        if lines
    ]
    if complaints:
        pytest.fail("\n".join(complaints), pytrace=False)


@pytest.mark.parametrize("heading", BREAKS)
def test_a_break_is_real_and_has_its_upgrade_step_in_the_changelog(heading):
    assert upgrade_steps().get(heading), f"CHANGELOG.md needs '### {heading}', with '**To upgrade:** …' in it"
    for name, lines in BREAKS[heading].items():
        assert set(lines) <= promised(name) - offered(name)


def test_both_clients_have_every_method_of_memory(memory):
    blocking, awaiting = python.clients()
    for client in (blocking, awaiting):
        assert set(python.members(memory)) - set(python.members(client)) == set()
    for name in (each for each in dir(memory) if not each.startswith("_")):
        assert inspect.iscoroutinefunction(getattr(awaiting, name)), name
        assert not inspect.iscoroutinefunction(getattr(blocking, name)), name


def test_a_field_has_one_name_in_python_and_in_json():
    for model in models.MODELS:
        assert list(model.model_json_schema(mode="serialization")["properties"]) == list(model.model_fields)
