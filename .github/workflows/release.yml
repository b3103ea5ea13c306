# A tag such as v0.1.0 builds, tests and publishes one self-contained binary for each platform.
# Started by hand, it does the same but publishes nothing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: windows-x86-64, os: windows-2025, target: x86_64-pc-windows-msvc, static: true, suffix: .exe }
          - { name: linux-x86-64, os: ubuntu-24.04, target: x86_64-unknown-linux-gnu, static: true }
          - { name: linux-aarch64, os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, static: true }
          # macOS has no static C library, and every Mac has the shared one.
          - { name: macos-aarch64, os: macos-15, target: aarch64-apple-darwin }
          - { name: macos-x86-64, os: macos-15-intel, target: x86_64-apple-darwin }
    runs-on: ${{ matrix.os }}
    env:
      RUSTUP_TOOLCHAIN: 1.95.0
      RUSTFLAGS: ${{ matrix.static && '-C target-feature=+crt-static' || '' }}
      CARGO_BUILD_TARGET: ${{ matrix.target }}
      BINARY: target/${{ matrix.target }}/release/passant${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v5
        with:
          # The bench signature is in the history.
          fetch-depth: 0
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$CARGO_BUILD_TARGET"
      # This builds the binary too, so the file that ships is the one that was tested.
      - name: Protocol tests
        run: cargo test --release --locked --test binary -- uci_ clients
      - name: Bench
        run: |
          signed=$(.ci/signed-bench)
          "$BINARY" bench | tee bench.txt
          grep -q "^$signed nodes" bench.txt
      - name: Name the binary
        run: |
          version=$("$BINARY" --version | cut -d ' ' -f 2)
          if [ "$GITHUB_REF_TYPE" = tag ] && [ "$GITHUB_REF_NAME" != "v$version" ]; then
            echo "The tag is $GITHUB_REF_NAME, but Cargo.toml says $version." >&2
            exit 1
          fi
          mkdir dist
          cp "$BINARY" "dist/passant-$version-${{ matrix.name }}${{ matrix.suffix }}"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.name }}
          path: dist/*
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum passant-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes passant-* SHA256SUMS
