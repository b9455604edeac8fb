# Copy to .github/workflows/skills.yml, and point `uses` at Skillberth's repository and a commit of it.
name: Skills

on:
  pull_request:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  audit:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/skillberth@COMMIT
        with:
          command: audit
          arguments: --strict

  update:
    if: github.event_name != 'pull_request'
    runs-on: ubuntu-latest
    concurrency: skills-update
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: OWNER/skillberth@COMMIT
        with:
          command: update
