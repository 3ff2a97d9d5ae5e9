name: Standalone apps

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest, macos-15-intel]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: python packaging/build_app.py
      # An artifact keeps neither links nor permissions, and an app bundle needs both.
      - if: runner.os == 'macOS'
        run: |
          mkdir out image
          mv dist/lrviz.app dist/lrviz/THIRD-PARTY-NOTICES.txt image
          hdiutil create -volname lrviz -srcfolder image out/lrviz.dmg
      - uses: actions/upload-artifact@v4
        with:
          name: lrviz-${{ runner.os }}-${{ runner.arch }}
          path: ${{ runner.os == 'macOS' && 'out' || 'dist/lrviz' }}
          if-no-files-found: error
