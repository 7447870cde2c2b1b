"""The Python in the docs, today's and the released ones, runs and prints what the text after it shows."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from nucleate import Settings

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
RELEASED = ROOT / "tests/surface/promises/examples.md"
EXAMPLE = re.compile(r"```python\n(.*?)```(?:\n\n```text\n(.*?)```)?", re.DOTALL)
EXAMPLES = {each: page.name for page in (RELEASED, *PAGES) for each in EXAMPLE.findall(page.read_text())}


@pytest.mark.parametrize(("code", "shown"), EXAMPLES, ids=EXAMPLES.values())
def test_examples_run(code, shown, tmp_path):
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, input="", capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert not shown or done.stdout == shown


def test_links_between_pages_lead_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"]\(([\w./-]+)[#)]", page.read_text())]
    assert links
    assert [link for page, link in links if not (page.parent / link).exists()] == []


def test_every_setting_is_documented():
    page = (ROOT / "docs/settings.md").read_text()
    assert [name for name in Settings.model_fields if f"`{name}`" not in page] == []
