name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    name: Python ${{ matrix.python }}, servers as ${{ matrix.servers }}
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - { python: "3.11", servers: processes }
          - { python: "3.13", servers: containers }
    env:
      UV_PYTHON: ${{ matrix.python }}
      NUCLEATE_DOCKER: ${{ matrix.servers == 'containers' }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/nucleate-infra
            ~/.cache/huggingface
          key: ${{ runner.os }}-${{ matrix.servers }}-${{ hashFiles('infra/kafka.py', 'infra/neo4j.py') }}
      - run: .ci/run
