"""The examples in today's docs and in the released ones print what they show, and every link holds."""

import os
import re
from pathlib import Path

import pytest

from nucleate import Settings
from tests.forking import run_forked

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
RELEASED = ROOT / "tests/surface/promises/examples.md"
EXAMPLE = re.compile(r"```python\n(.*?)```(?:\n\n```text\n(.*?)```)?", re.DOTALL)
EXAMPLES = {each: page.name for page in (RELEASED, *PAGES) for each in EXAMPLE.findall(page.read_text())}
SOURCE = {".py", ".yml", ".toml", ".js"}
NAMED_PAGE = re.compile(r'(?:"([^"\n]+)" in )?(docs/[\w-]+\.md)')


@pytest.mark.parametrize(("code", "shown"), EXAMPLES, ids=EXAMPLES.values())
def test_examples_run(code, shown, tmp_path):
    done = run_forked(["-c", code], dict(os.environ), cwd=tmp_path)
    assert done.returncode == 0, done.stderr.decode()
    assert not shown or done.stdout.decode() == shown


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    """The anchors that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    assert len(anchors(page)) == len(set(anchors(page)))
    for path, anchor in re.findall(r"]\(([\w./-]*)(?:#([^)]*))?\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in ROOT.glob("docs/*.md") if f"](docs/{page.name}) |" not in readme] == []


def test_pages_and_headings_that_the_source_names_exist():
    folders = ("schemas", "language", "graph", "streams", "app", "infra", "benchmarks", "training")
    files = [file for folder in folders for file in (ROOT / folder).rglob("*") if file.suffix in SOURCE]
    named = {each for file in files for each in NAMED_PAGE.findall(file.read_text())}
    assert named
    for heading, page in named:
        assert (ROOT / page).exists(), page
        assert not heading or f"# {heading}\n" in (ROOT / page).read_text(), heading


def test_every_setting_is_documented():
    page = (ROOT / "docs/settings.md").read_text()
    assert [name for name in Settings.model_fields if f"`{name}`" not in page] == []
