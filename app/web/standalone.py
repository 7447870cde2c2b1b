"""The replay as one file: the dashboard's own modules and styles, and the map's data, all inline."""

import posixpath
import re
from base64 import b64encode
from hashlib import sha256
from html import escape
from importlib.resources import files

from nucleate.schemas import Sky

ENTRY = "standalone.js"
STYLES = ("styles/base.css", "styles/map.css")
IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^"]+)";$', re.MULTILINE)
EXPORT = re.compile(r"^export ((?:async function|function|class|const) (\w+))", re.MULTILINE)

PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} · Nucleate replay</title>
<link rel="icon" href="data:,">
<style>{style}</style>
<body>
<script type="application/json" id="sky">{sky}</script>
<script>{library}</script>
<script type="module">{script}</script>
"""


def replay_page(sky: Sky) -> str:
    """Its policy lets only these very scripts run, and lets nothing be fetched."""
    style = "".join(map(_text, STYLES))
    library = f"/*\n{_text('vendor/d3-LICENSE.txt')}*/\n{_text('vendor/d3.min.js')}"
    script = "const modules = {};\n" + "".join(_modules(ENTRY, {}).values())
    policy = (
        f"default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'; "
        f"style-src {_hash(style)}; script-src {_hash(library)} {_hash(script)}"
    )
    data = sky.model_dump_json().replace("<", "\\u003c")
    return PAGE.format(
        policy=policy, title=escape(sky.space), style=style, sky=data, library=library, script=script
    )


def _modules(path: str, done: dict[str, str]) -> dict[str, str]:
    """Each as a function that returns its exports, after those that it imports."""

    def imported(match: re.Match[str]) -> str:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(path), match[2]))
        _modules(target, done)
        return f'const {match[1]} = modules["{target}"];'

    if path not in done:
        source = IMPORT.sub(imported, _text(path))
        names, body = ", ".join(name for _, name in EXPORT.findall(source)), EXPORT.sub(r"\1", source)
        done[path] = f'modules["{path}"] = (() => {{\n{body}\nreturn {{ {names} }};\n}})();\n'
    return done


def _text(path: str) -> str:
    return files(__package__).joinpath(path).read_text("utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
