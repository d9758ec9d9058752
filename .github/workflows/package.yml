name: Package

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: stable

defaults:
  run:
    shell: bash

jobs:
  package:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - uses: mymindstorm/setup-emsdk@v14
        with:
          version: 4.0.9
      - run: cargo xtask package --all-platforms
      - uses: actions/upload-artifact@v4
        with:
          name: enemy_ai
          path: target/dist/enemy_ai-*.zip
          if-no-files-found: error

  phones:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {system: android, runner: ubuntu-24.04}
          - {system: ios, runner: macos-15}
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - run: cargo xtask library ${{ matrix.system }}
      - uses: actions/upload-artifact@v4
        with:
          name: library-${{ matrix.system }}
          path: target/libraries/*
          if-no-files-found: error

  test:
    needs: package
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, windows-2022, macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup toolchain install stable --profile minimal --component rustfmt,clippy --no-self-update
      - uses: actions/download-artifact@v4
        with:
          name: enemy_ai
          path: shipped
      - name: Install, run and export the zip that users get
        run: cargo xtask test package --zip shipped/enemy_ai-*.zip
      - name: Run every test on this system's own build
        if: ${{ !cancelled() }}
        run: cargo xtask test
