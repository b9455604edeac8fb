# Keeps a "Version packages" pull request up to date, and publishes when it is merged.
# It does nothing until the repository variable PUBLISH is "true" and the secret NPM_TOKEN is set.
name: Release

on:
  push:
    branches: [main]

concurrency: release

permissions:
  contents: write
  pull-requests: write
  id-token: write

jobs:
  release:
    if: vars.PUBLISH == 'true'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - run: bash .ci/run
      - uses: changesets/action@v1
        with:
          version: npm run release:version
          publish: npm run release:publish
          commit: Version packages
          title: Version packages
        env:
          GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
