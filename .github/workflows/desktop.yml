name: Windows and macOS

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: desktop-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python run.py test

  installer:
    runs-on: windows-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: choco install nsis --yes --no-progress
      - run: python run.py installer
      - uses: actions/upload-artifact@v4
        with:
          name: percorrect-windows
          path: dist/percorrect-*-setup.exe
          if-no-files-found: error
      - run: .venv/Scripts/python -m pip install --quiet --editable ".[test]"
      - name: Install, paste, rank, export and uninstall
        run: .venv/Scripts/python packaging/check_installer.py dist

  app:
    runs-on: macos-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python run.py bundle
      - name: Rank and export with the app
        shell: bash
        run: |
          program=dist/percorrect.app/Contents/MacOS/percorrect
          "$program" rank sample_data/aider_polyglot.csv --wrong-cost 1 -o ranking.xlsx
          "$program" rank ranking.xlsx | grep -F 'gpt-5 (medium) is the best buy'
      - name: Zip it, keeping its links and permissions
        run: ditto -c -k --keepParent dist/percorrect.app dist/percorrect-macos.zip
      - uses: actions/upload-artifact@v4
        with:
          name: percorrect-macos
          path: dist/percorrect-macos.zip
          if-no-files-found: error
