"""The Python in the README and the docs runs, and prints what the text block after it shows."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from nucleate import Settings

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLE = re.compile(r"```python\n(.*?)```(?:\n\n```text\n(.*?)```)?", re.DOTALL)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```python" in page.read_text()], ids=lambda p: p.name
)
def test_examples_run(page, tmp_path):
    for code, shown in EXAMPLE.findall(page.read_text()):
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
