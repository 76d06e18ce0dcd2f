name: Test and publish

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  BOOK_RUNTIME: required # Python in the page, which the runner's npm fetches

jobs:
  test:
    runs-on: ubuntu-24.04 # on 26.04, the webkit2gtk-driver that .ci/run installs has another name
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: requirements*.txt
      # It is quicker than the runner's Chrome, and Ubuntu has no package of it.
      - name: Get Chromium's headless shell
        env:
          PLAYWRIGHT_BROWSERS_PATH: ${{ runner.temp }}/browsers
        run: |
          make .venv/.dev
          .venv/bin/playwright install --only-shell chromium
          found=$(ls "$PLAYWRIGHT_BROWSERS_PATH"/*/*/chrome-headless-shell)
          echo "CHROMIUM=$found" >> "$GITHUB_ENV"
      - run: .ci/run test-all

  publish:
    if: github.ref == 'refs/heads/main'
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: read
      pages: write
      id-token: write
    concurrency: pages
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: requirements*.txt
      - id: pages
        uses: actions/configure-pages@v6
      - run: make html
        env:
          BOOK_REPOSITORY: ${{ github.server_url }}/${{ github.repository }}
          BOOK_BRANCH: ${{ github.ref_name }}
          BOOK_URL: ${{ steps.pages.outputs.base_url }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html
      - id: deploy
        uses: actions/deploy-pages@v5
