name: Real agents

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  conformance:
    # If only `latest` fails, an agent has changed and its rules need mending.
    strategy:
      fail-fast: false
      matrix:
        releases: [pinned, latest]
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - name: Install ripgrep, and allow the namespace that cuts the agents off from the network
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq ripgrep
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm ci
      - run: npm run test:agents -- ${{ matrix.releases == 'latest' && '--latest' || '' }}
