# Publishing the release v1.2.3 moves the tag v1, which workflows name, to its commit.
name: Release

on:
  release:
    types: [released]

permissions:
  contents: read

concurrency: release

env:
  TAG: ${{ github.event.release.tag_name }}

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: Check that the tag is the package's version
        run: |
          version=$(jq -r .version package.json)
          if [[ $TAG != "v$version" ]]; then
            echo "::error::The tag is $TAG, but package.json says $version. Make them agree, and release again."
            exit 1
          fi
      - run: npm ci --ignore-scripts
      - run: npm run check-dist
      - run: npm test

  # A job of its own, so that no package runs beside the token that can write.
  move-major-tag:
    needs: check
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - name: Move the major tag, unless it has a newer release
        run: |
          major=${TAG%%.*}
          newest=$(git tag --list --sort=version:refname | grep -Ex "$major\.[0-9]+\.[0-9]+" | tail -n 1)
          if [[ $TAG != "$newest" ]]; then
            echo "::notice::$major stays where it is, since the newest version is $newest."
            exit 0
          fi
          git push --force origin "HEAD:refs/tags/$major"
