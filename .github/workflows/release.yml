# Builds the packages on each system and plays on them. For a tag, it drafts a release of them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # The older the C library that it is built with, the more systems a program runs on.
        system: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup update --no-self-update stable
      - run: cargo xtask dist
      - name: Host a game
        run: |
          target/dist/parlor-server --bind 127.0.0.1 --data "$RUNNER_TEMP/parlor" &
          trap 'kill $!' EXIT
          curl --fail --retry 20 --retry-connrefused --retry-delay 1 http://127.0.0.1:8787/readyz
          target/dist/parlor-server doctor http://127.0.0.1:8787
          target/dist/parlor-server bots http://127.0.0.1:8787 --count 2 --seconds 2
          target/dist/parlor --version
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          if-no-files-found: error
          path: |
            target/dist/*.deb
            target/dist/*.tar.gz
            target/dist/*.zip

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: |
          sha256sum parlor* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes parlor* SHA256SUMS
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
