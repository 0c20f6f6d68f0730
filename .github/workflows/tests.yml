name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  system:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      HF_HOME: ${{ github.workspace }}/build/hub
      OMP_NUM_THREADS: "1"
      STUDYBOT_MODEL: small
    steps:
      - name: Keep the line endings that the tests' files have
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
      - uses: actions/cache@v4
        with:
          path: build/hub
          key: models-${{ runner.os }}-${{ hashFiles('studybot/runtime/hub.py') }}
      - name: Install torch without CUDA, and the programs that tests start
        if: runner.os == 'Linux'
        run: |
          pip install --constraint constraints.txt --index-url https://download.pytorch.org/whl/cpu torch
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends caddy espeak-ng libreoffice-calc nginx-light tesseract-ocr tini
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: programs
          create-args: -c conda-forge llama.cpp docker-compose actionlint llvm-openmp
          init-shell: none
      - run: pip install --prefer-binary --constraint constraints.txt --editable ".[dev]"
      - name: Lint
        if: runner.os == 'Linux'
        run: ruff check . && ruff format --check . && mypy --strict && lint-imports
      - name: A first run
        run: |
          studybot index corpus
          studybot ask "What does BERT stand for?"
          studybot doctor
      - name: Every test
        if: runner.os == 'Linux'
        env:
          REQUIRE_PROGRAMS: "1"
        run: PATH="$PATH:$MAMBA_ROOT_PREFIX/envs/programs/bin" python -m pytest --numprocesses 2 --dist loadfile
      # The other tests start servers and stop them with Linux's signals.
      - name: The tests of what runs on a student's machine
        if: runner.os != 'Linux'
        run: >-
          python -m pytest tests/decoder tests/doctor tests/readers tests/runtime tests/search tests/storage
          tests/revision tests/tui tests/indexing/test_sync.py

  versions:
    strategy:
      fail-fast: false
      matrix:
        end: [lowest, newest]
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v7
      - run: make test-${{ matrix.end }}
