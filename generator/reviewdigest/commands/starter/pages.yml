# Builds the digest and deploys it. First set Settings > Pages > Source to "GitHub Actions".
name: Pages

on:
  push:
    branches: [main, master]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  deploy:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - id: pages
        uses: actions/configure-pages@v6
      - name: Install the generator
        env:
          # Where pip gets it, such as git+https://github.com/OWNER/REPO@COMMIT. It is not on PyPI.
          SOURCE: "@SOURCE@"
        run: python -m pip install "${SOURCE:?Set SOURCE in .github/workflows/pages.yml}"
      - name: Build
        env:
          BASE_URL: ${{ steps.pages.outputs.base_url }}
        run: reviewdigest build --base-url "$BASE_URL"
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
      - id: deployment
        uses: actions/deploy-pages@v5
