name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  make:
    name: make ${{ matrix.target }}
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    # Debian 12 gives the versions of the libraries and linters that releases use.
    # Some targets make namespaces and mounts, which takes privileges.
    container:
      image: debian:bookworm
      options: --privileged --init
    strategy:
      fail-fast: false
      matrix:
        target:
          - test
          - lint
          - test-threads
          - fuzz-smoke
          - soak
          - acceptance
          - static-test
          - chart-test
          - deploy-test
          - install-test
          - image-test
    steps:
      # Each target installs the rest of what it needs.
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      # The checkout belongs to the runner's user, and the container runs as root.
      - run: git config --system --add safe.directory '*'
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: make ${{ matrix.target }}
