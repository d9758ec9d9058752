name: Package

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    # On Debian, the tests fetch Godot together with its export templates.
    container: rust:1-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: rustup component add rustfmt clippy
      - run: apt-get update && .ci/run

  build:
    strategy:
      matrix:
        # The oldest Ubuntu, so that the libraries load on older systems too.
        runner: [ubuntu-22.04, ubuntu-22.04-arm, windows-2022, macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - run: cargo +stable xtask package
      - uses: actions/upload-artifact@v4
        with:
          name: libraries-${{ matrix.runner }}
          path: target/dist/staged/bin
          if-no-files-found: error

  package:
    needs: [test, build]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: libraries-*
          path: libraries
          merge-multiple: true
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - run: cargo +stable xtask package --libraries libraries
      - uses: actions/upload-artifact@v4
        with:
          name: enemy_ai
          path: target/dist/enemy_ai-*.zip
          if-no-files-found: error
