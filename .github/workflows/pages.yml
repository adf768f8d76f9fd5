# Publishes dist/ on GitHub Pages. In the repository's settings, set Pages > Source to "GitHub Actions".
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 26
          cache: npm
      # The build compiles wasm-pack and wasm-bindgen into this folder, which takes minutes.
      - uses: actions/cache@v4
        with:
          path: ~/.cache/shardscope
          key: tools-${{ runner.os }}-${{ hashFiles('scripts/tools.sh', 'Cargo.lock') }}
          restore-keys: tools-${{ runner.os }}-
      - run: rustup update --no-self-update stable && rustup default stable
      - run: make build
      - uses: actions/upload-pages-artifact@v4
        with:
          path: dist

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
        uses: actions/deploy-pages@v4
