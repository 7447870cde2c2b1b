"""One target under Atheris, which never returns. The other arguments are libFuzzer's."""

import sys

import atheris

with atheris.instrument_imports(include=["nucleate"], exclude=["nucleate.schemas"]):
    from tests.fuzzing.targets import TARGETS

atheris.Setup([sys.argv[0], *sys.argv[2:]], TARGETS[sys.argv[1]])
atheris.Fuzz()
