# Gates pull requests on speed and accuracy, and follows main on the gh-pages branch, which must exist.
name: Benchmarks

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  gate:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update -qq && apt-get install -qq -y git make
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: base
      - uses: actions/checkout@v4
        with:
          path: new
      - name: Build both
        run: |
          for side in base new; do
            make -C "$side" dependencies
            cmake -S "$side" --preset default
            cmake --build "$side/build" --target approxgap approxgap-bench
          done
      - name: Time them in turns on this one machine
        shell: bash
        run: new/build/approxgap compare --interleave base/build new/build | tee -a "$GITHUB_STEP_SUMMARY"

  trend:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    container: debian:12
    concurrency: gh-pages
    permissions:
      contents: write
    steps:
      - run: apt-get update -qq && apt-get install -qq -y git make
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: make bench
      - uses: benchmark-action/github-action-benchmark@v1
        with:
          name: Times and errors
          tool: customSmallerIsBetter
          output-file-path: build/bench/github-smaller.json
          github-token: ${{ secrets.GITHUB_TOKEN }}
          auto-push: true
      - uses: benchmark-action/github-action-benchmark@v1
        with:
          name: Training throughput
          tool: customBiggerIsBetter
          output-file-path: build/bench/github-bigger.json
          github-token: ${{ secrets.GITHUB_TOKEN }}
          auto-push: true
      - uses: actions/checkout@v4
        with:
          ref: gh-pages
          path: pages
      - name: Add to the history
        working-directory: pages
        run: |
          mkdir -p results
          cp ../build/bench/suite.json "results/$GITHUB_SHA.json"
          ../build/approxgap history results --out history.html
          git add results history.html
          git -c user.name="$GITHUB_ACTOR" -c user.email="$GITHUB_ACTOR@users.noreply.github.com" \
            commit -m "Add the results of $GITHUB_SHA"
          git push
