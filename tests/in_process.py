"""Commands run in this process, which saves a second each."""

import json

from typer.testing import CliRunner

from nucleate.cli.main import app


def run(*arguments, env=None):
    done = CliRunner().invoke(app, [*map(str, arguments), "--json"], env=env, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout)
