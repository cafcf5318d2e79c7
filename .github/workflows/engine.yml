name: Engine

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, ubuntu-24.04-arm, macos-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Allow user namespaces, for the tests of a kernel without Landlock
        if: runner.os == 'Linux'
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - name: Install, without the libraries for models
        run: >-
          python -m pip install --constraint constraints.txt .
          httpx hypothesis matplotlib numpy pandas psutil pydantic pytest requests
      - run: samewise doctor
      - run: python -m pytest tests/sandbox tests/worker tests/world tests/engine
