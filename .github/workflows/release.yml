name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  build:
    strategy:
      matrix:
        include:
          # An old C library gives the program that starts on the most systems, and an image outlasts a runner.
          - { os: ubuntu-latest, system: linux-x86_64, container: "rust:1.95-bookworm" }
          - { os: macos-latest, system: macos-arm64 }
          - { os: windows-latest, system: windows-x86_64, features: static-dxc }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      # With the C runtime linked in, Windows needs no redistributable.
      - if: runner.os == 'Windows'
        run: echo "RUSTFLAGS=-C target-feature=+crt-static" >>"$GITHUB_ENV"
      - run: cargo test --release --locked --features "${{ matrix.features }}" --test cli -- version_1 pins
      - run: cargo build --release --locked --features "${{ matrix.features }}"
      - run: scripts/package ${{ matrix.system }} target/release dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: dist/*
  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
