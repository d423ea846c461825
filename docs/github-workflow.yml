# Copy this file to .github/workflows/diffboard.yml. docs/ci.md has the settings that it needs.
name: diffboard

on:
  push:
    branches: [main]
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]

permissions:
  contents: read

# Pushes take turns, since each adds to the store.
concurrency:
  group: diffboard-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

jobs:
  # This job runs the code under review, so it can write nothing.
  gate:
    runs-on: ubuntu-24.04
    env:
      BASE: ${{ github.event.pull_request.base.sha }}
    outputs:
      has-board: ${{ steps.board.outcome == 'success' }}
    steps:
      - uses: actions/checkout@v5
        with:
          # The head itself, not GitHub's trial merge: evidence belongs to a sha.
          ref: ${{ github.event.pull_request.head.sha || github.sha }}
          fetch-depth: 0
          persist-credentials: false

      - name: Install diffboard
        env:
          DIFFBOARD_GIT: ${{ vars.DIFFBOARD_GIT }}
        run: |
          cargo install --locked --git "${DIFFBOARD_GIT:?set this repository variable to the git URL of diffboard}" diffboard

      # Install here what your build and your reference need.

      - name: Fetch the store
        run: |
          mkdir -p diffboard-data
          if git rev-parse --verify --quiet origin/diffboard-data; then
            git archive origin/diffboard-data | tar -x -C diffboard-data
          fi

      - name: Judge
        run: |
          # Status 3 means "could not judge", which the gate reports.
          if [ -n "$BASE" ]; then
            fork=$(git merge-base "$BASE" HEAD)
            [ -f "diffboard-data/manifests/$fork.json" ] || diffboard run --commit "$fork" || [ $? -eq 3 ]
          fi
          diffboard run || [ $? -eq 3 ]

      - name: Gate
        env:
          LABELS: ${{ toJSON(github.event.pull_request.labels.*.name) }}
        run: |
          printf '{"labels": %s}\n' "${LABELS/#null/[]}" > "$RUNNER_TEMP/labels.json"
          diffboard gate ${BASE:+"$BASE"} --evidence "$RUNNER_TEMP/labels.json" --format markdown |
            tee -a "$GITHUB_STEP_SUMMARY"

      # A commit that fails the gate is still recorded and shown.
      - name: Render the board
        if: ${{ !cancelled() && github.event_name == 'push' }}
        id: board
        run: |
          diffboard site --out "$RUNNER_TEMP/board"
          tar -cf "$RUNNER_TEMP/store.tar" --exclude=./cache -C diffboard-data .

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && steps.board.outcome == 'success' }}
        with:
          name: diffboard-store
          path: ${{ runner.temp }}/store.tar
          retention-days: 1

      - uses: actions/upload-pages-artifact@v4
        if: ${{ !cancelled() && steps.board.outcome == 'success' }}
        with:
          path: ${{ runner.temp }}/board

  publish:
    needs: gate
    if: ${{ !cancelled() && needs.gate.outputs.has-board == 'true' }}
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - uses: actions/checkout@v5

      - uses: actions/download-artifact@v5
        with:
          name: diffboard-store
          path: ${{ runner.temp }}

      - name: Keep the store
        run: |
          if git ls-remote --exit-code origin refs/heads/diffboard-data; then
            git fetch --depth 1 origin refs/heads/diffboard-data
            git switch -c diffboard-data FETCH_HEAD
          else
            git switch --orphan diffboard-data
          fi
          tar -xf "$RUNNER_TEMP/store.tar"
          git add --all
          git diff --cached --quiet ||
            git -c user.name=diffboard -c user.email=diffboard@users.noreply.github.com commit -m "Record $GITHUB_SHA"
          git push origin diffboard-data

      - uses: actions/deploy-pages@v4
        id: pages
