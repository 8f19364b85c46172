name: Book

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

# One run at a time for each branch, so that an older site never replaces a newer one.
concurrency:
  group: book-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Install the Python that Colab has
        uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
          cache: pip
          cache-dependency-path: requirements.txt
      - uses: actions/setup-node@v6
        with:
          node-version-file: tools/web/package.json
      - name: Test the library and the notebooks, then build and test the book
        run: bash .ci/run
      - id: pages
        if: github.ref == 'refs/heads/main'
        uses: actions/configure-pages@v5
      - name: Give the site and its notebooks their addresses
        if: github.ref == 'refs/heads/main'
        run: make book
        env:
          SITE_URL: ${{ steps.pages.outputs.base_url }}
          NOTEBOOKS_REPOSITORY: ${{ github.repository }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html
      - uses: actions/upload-artifact@v6
        with:
          name: notebooks
          path: _build/html/downloads/*/*.ipynb
          if-no-files-found: error

  # The commands that README.md gives to those who have no make.
  elsewhere:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      OPENBLAS_NUM_THREADS: "1"
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
          cache: pip
          cache-dependency-path: requirements.txt
      - uses: actions/setup-node@v6
        with:
          node-version-file: tools/web/package.json
      - run: pip install -r requirements.txt
      - run: pytest -n auto --dist loadfile
      - run: python -m tools.editions student
      - run: jupyter-book build . --warningiserror --keep-going

  # Colab opens only what is on GitHub, and readers' copies are not in main.
  notebooks:
    if: github.ref == 'refs/heads/main'
    needs: check
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write
    env:
      BRANCH: generated-notebooks
    steps:
      - uses: actions/checkout@v6
      - name: Switch to the branch, or start it
        run: |
          if git fetch --depth=1 origin "$BRANCH"; then
            git switch --create "$BRANCH" FETCH_HEAD
          else
            git switch --orphan "$BRANCH"
          fi
      - uses: actions/download-artifact@v7
        with:
          name: notebooks
      - name: Commit what has changed
        run: |
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git add --all
          git diff --cached --quiet || git commit --message "Generate from $GITHUB_SHA"
          git push origin "$BRANCH"

  publish:
    if: github.ref == 'refs/heads/main'
    needs: check
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v5
