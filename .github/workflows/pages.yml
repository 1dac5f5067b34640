# Publishes treestep on GitHub Pages, with the files in tables/ as its first examples.
# docs/guides/github-pages.md says how to switch it on.
name: Publish the site

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

# One run at a time, so that an older site never replaces a newer one.
concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.14"
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - name: Install treestep
        run: python -m pip install .
      - name: Build the site
        shell: bash
        run: |
          shopt -s nullglob
          files=()
          for file in tables/*; do
            if [[ -f $file && $file != tables/README.md ]]; then files+=("$file"); fi
          done
          treestep site --out _site "${files[@]}"
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
