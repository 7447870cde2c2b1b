import os
import sys

# `python -m` puts the working folder first, where any file could stand in for a module that is needed.
if not sys.flags.safe_path and os.path.realpath(sys.path[0]) == os.path.realpath(os.curdir):
    del sys.path[0]

from nucleate.cli.main import main

main()
