#!/bin/sh
# Print the path of uv, after installing it from PyPI into the user's cache if it is absent.
set -eu

if uv --version >/dev/null 2>&1; then
    command -v uv
    exit
fi

cache="${XDG_CACHE_HOME:-$HOME/.cache}/nucleate-infra"

with_pip() {
    # A target folder leaves the system alone, so an externally managed Python allows it.
    python3 -m pip --version >/dev/null 2>&1 &&
        python3 -m pip install --quiet --only-binary :all: --target "$draft" uv
}

with_venv() {
    python3 -m venv --clear "$draft" >/dev/null 2>&1 &&
        "$draft/bin/python" -m pip install --quiet --only-binary :all: uv
}

with_apt() {
    # Debian's Python comes with neither pip nor ensurepip.
    ! python3 -c 'import ensurepip' 2>/dev/null || return 1
    if [ "$(id -u)" = 0 ]; then set --; else set -- sudo -n; fi
    "$@" apt-get --version >/dev/null 2>&1 || return 1
    "$@" apt-get update || true
    "$@" env DEBIAN_FRONTEND=noninteractive \
        apt-get install --yes --no-install-recommends ca-certificates python3-venv && with_venv
}

if [ ! -x "$cache/uv" ]; then
    echo "Installing uv into $cache" >&2
    mkdir -p "$cache"
    draft=$(mktemp -d "$cache/draft.XXXXXX")
    trap 'rm -rf "$draft"' EXIT
    if ! { with_pip || with_venv || with_apt; } >&2; then
        echo "Could not install uv. Install it, or Python 3 with pip or venv (Debian: python3-venv)." >&2
        exit 1
    fi
    mv "$draft/bin/uv" "$cache/uv"
fi
echo "$cache/uv"
