name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  DEBIAN_FRONTEND: noninteractive

jobs:
  test-linux:
    name: Test on Debian ${{ matrix.debian }}
    strategy:
      fail-fast: false
      matrix:
        debian: [12, 13] # Python 3.11 and 3.13
    runs-on: ubuntu-24.04
    container:
      image: debian:${{ matrix.debian }}
      options: --init # collects the workers that tests orphan
    timeout-minutes: 60
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates git python3-venv
      - uses: actions/checkout@v5
      - run: .ci/run

  test:
    name: Test on ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        system: [windows-2025, macos-15]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Give loopback the second address that tests use
        if: runner.os == 'macOS'
        run: sudo ifconfig lo0 alias 127.0.0.2
      - run: python -m pip install ".[test]"
      - run: python -m pytest
        env:
          PYTHONUTF8: "1"
          QT_QPA_FONTDIR: ${{ runner.os == 'Windows' && 'C:\Windows\Fonts' || '' }} # offscreen Qt finds none there

  build-linux:
    name: Build on Debian 12, ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    container:
      image: debian:12 # the packages need a C library about as new as the one that builds them
      options: --init --privileged # the check mounts a system of its own
    timeout-minutes: 45
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates git
      - uses: actions/checkout@v5
      - run: xargs apt-get install --yes --no-install-recommends python3-venv libpython3-dev < tools/packaging/debian-packages.txt
      - run: python3 -m tools.packaging.build
      - name: Use the packages in a system without Python
        run: |
          apt-get install --yes --no-install-recommends debootstrap iproute2 postgresql xdotool xvfb
          python3 -m venv .venv
          .venv/bin/pip install ".[test]"
          .venv/bin/python -m tools.packaging.check
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }} # the screenshots explain a failure
        with:
          name: linux-${{ runner.arch }}
          path: dist/

  build:
    name: Build on ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        system: [windows-2025, macos-15]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - if: runner.os == 'Windows'
        run: choco install nsis --no-progress
      - run: python -m tools.packaging.build
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ runner.os }}-${{ runner.arch }}
          path: dist/
          if-no-files-found: error
