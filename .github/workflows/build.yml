name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/toolchains
      - name: Let bubblewrap confine commands
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
        env:
          CHROMIUM: /usr/bin/google-chrome

  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest system with WebKitGTK 4.1, so that the window runs on all later ones.
          - { name: linux-and-windows, runner: ubuntu-22.04 }
          - { name: macos, runner: macos-15 }
    name: package (${{ matrix.name }})
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/toolchains
      - run: build/package
      - uses: actions/upload-artifact@v4
        with:
          name: troupe-${{ matrix.name }}
          path: build/packages/*
          if-no-files-found: error
          compression-level: 0
