# A tag such as v0.1.0 gives a draft release with a wheel and a plain binary for each platform.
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
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: pip install "maturin>=1.9,<2"
      - run: maturin build --release --out dist
      - name: Install the wheel, and check the example with it
        run: |
          pip install --no-index --find-links dist sycl-analyzer
          if [[ $GITHUB_REF_TYPE == tag ]]; then
            test "$(sycl-analyzer --version)" = "sycl-analyzer ${GITHUB_REF_NAME#v}"
          fi
          sycl-analyzer check examples --exit-zero --format concise >findings.txt
          grep host-function-in-kernel findings.txt
      - name: Pack the binary
        env:
          TARGET: ${{ matrix.target }}
        run: |
          mkdir pack
          cp LICENSE README.md "target/release/sycl-analyzer$([[ $TARGET == *windows* ]] && echo .exe)" pack
          tar -czf "dist/sycl-analyzer-$TARGET.tar.gz" -C pack .
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: dist

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: sha256sum sycl* >SHA256SUMS
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes sycl* SHA256SUMS
