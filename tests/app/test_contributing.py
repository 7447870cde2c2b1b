"""The changes that CONTRIBUTING.md shows are small, and work."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
NODE, EVENT = re.findall(r"```diff\n(.*?)```", (ROOT / "CONTRIBUTING.md").read_text(), re.DOTALL)
FILE = re.compile(r"^--- (\S+)\n(.*?)(?=^--- |\Z)", re.DOTALL | re.MULTILINE)
USE = """
from typer.testing import CliRunner

from nucleate.cli.main import app
from nucleate.schemas import Goal, SetGoal
from nucleate.schemas.decoding import decode
from tests.app.http.serving import serving

with serving(data="memory") as site, site.memory() as memory:
    memory.set_goal("ada", "Learn Welsh")
    site.client.set_goal("ada", "Run a marathon")
    site.http.post("/v1/set_goal?space=ada", json={"text": "Keep bees"}).raise_for_status()
    assert isinstance(record := decode(b'{"type": "goal", "space": "ada", "text": "Sail"}'), SetGoal)
    memory.publish(record)
    assert CliRunner().invoke(app, ["set-goal", "Paint", "--data", "memory"]).exit_code == 0
    memory.rebuild("ada")
    print(*(each.title for each in site.client.browse("ada", "goals") if isinstance(each, Goal)), sep=", ")
"""


def apply(diff, package):
    for name, hunks in FILE.findall(diff):
        path = package / name.removeprefix("app/")
        text = path.read_text() if path.exists() else ""
        for lines in (hunk.splitlines() for hunk in hunks.split("@@\n")):
            old, new = ("\n".join(line[1:] for line in lines if line[0] != other) for other in "+-")
            assert not old or text.count(old) == 1, f"{name} must have this once: {old}"
            text = text.replace(old, new) if old else f"{text}\n{new}\n"
        path.write_text(text)


def test_a_node_type_changes_three_files_and_an_event_five():
    assert [len(FILE.findall(each)) for each in (NODE, EVENT)] == [3, 5]


def test_the_new_event_makes_the_new_node_through_every_door(tmp_path):
    package = shutil.copytree(ROOT / "app", tmp_path / "nucleate")
    for name in ("schemas", "language", "graph", "streams"):
        shutil.copytree(ROOT / name, package / name)
    apply(NODE + EVENT, package)
    env = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (tmp_path, ROOT)))}
    done = subprocess.run([sys.executable, "-c", USE], cwd=tmp_path, env=env, capture_output=True, text=True)
    assert done.stdout == "Paint, Sail, Keep bees, Run a marathon, Learn Welsh\n", done.stderr
