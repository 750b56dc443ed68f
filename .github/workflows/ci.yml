name: CI

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  host:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          # The api check builds the release from the history.
          fetch-depth: 0
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: |
            25
            17
          cache: maven
      - uses: mamba-org/setup-micromamba@v2
      # Every check, including the one that starts a Spark cluster on the runner.
      - run: bash .ci/run
        env:
          # A hosted runner has no copy of the data sets, so the tests tagged "data" skip.
          DBM_REQUIRE: emulator,nvrtc

  # Needs a runner labelled "gpu" with Docker and the NVIDIA Container Toolkit, and the repository
  # variable DBM_GPU_RUNNER set to true. Pull requests are kept off it: they are strangers' code.
  gpu:
    if: vars.DBM_GPU_RUNNER == 'true' && github.event_name != 'pull_request'
    runs-on: [self-hosted, linux, gpu]
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: docker build --tag deep-boltzmann:ci .
      - run: docker run --rm --gpus all deep-boltzmann:ci doctor --backend cuda
