# A tag such as v0.2.0 builds and checks the installers, and attaches them to a draft release.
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
  installers:
    strategy:
      matrix:
        include:
          - { device: cpu, options: "" }
          - { device: cuda, options: --cuda }
    # The CUDA build needs 60 GB of disk, so the variable CUDA_RUNNER can name a larger runner.
    runs-on: ${{ matrix.device == 'cuda' && vars.CUDA_RUNNER || 'ubuntu-24.04' }}
    timeout-minutes: 120
    container:
      image: debian:12
      # The installer's check mounts folders and makes namespaces.
      options: --privileged
    env:
      OPTIONS: ${{ matrix.options }}
    steps:
      - name: Install the system's tools
        run: |
          apt-get update
          apt-get install --yes bzip2 ca-certificates curl debootstrap git xauth xdotool xvfb
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: grep -F "project(Kindred VERSION ${GITHUB_REF_NAME#v} " CMakeLists.txt
      - name: Test
        if: matrix.device == 'cpu'
        run: packaging/test
      - name: Build the installers
        run: |
          packaging/package installers --installer ${OPTIONS:+"$OPTIONS"}
          packaging/package installers --installer --weights ${OPTIONS:+"$OPTIONS"}
      - name: Check them in a bare Debian
        run: tests/package/check-installer installers
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.device }}
          path: installers/*.sh
          compression-level: 0

  release:
    if: github.ref_type == 'tag'
    needs: installers
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Cut the files that are over a release's limit of 2 GiB
        run: |
          sha256sum ./*.sh >SHA256SUMS
          find . -name '*.sh' -size +2000M -exec split --bytes 2000M --numeric-suffixes {} {}.part \; -delete
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: >-
          gh release create "$GITHUB_REF_NAME" ./* --repo "$GITHUB_REPOSITORY" --draft
          --title "Kindred ${GITHUB_REF_NAME#v}" --notes "CHANGELOG.md has the changes and the upgrade steps."
