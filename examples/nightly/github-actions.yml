# A nightly undefgrind job for a CMake project, in four shards. Copy it to .github/workflows/undefgrind.yml.
# It expects undefgrind as a submodule in third_party/undefgrind, and a baseline in undefgrind-baseline.json.
name: undefgrind

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

env:
  SHARDS: 4 # as many as the matrix has

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      SHARD: ${{ matrix.shard }}
    steps:
      - uses: actions/checkout@v5
        with:
          submodules: true
      - name: Build undefgrind
        run: third_party/undefgrind/scripts/build
      - name: Build the project
        run: |
          cmake -B build -DCMAKE_BUILD_TYPE=RelWithDebInfo -DMEMORYCHECK_TYPE=Valgrind \
            -DMEMORYCHECK_COMMAND="$PWD/third_party/undefgrind/scripts/run"
          cmake --build build --parallel "$(nproc)"
      # Findings do not fail this step, since the baseline may know them. A failing test does.
      - name: Run this shard's tests
        run: |
          export REPORTS="$PWD/reports" VALGRIND_OPTS='--trace-children=yes --report-file=/%q{REPORTS}/%p.jsonl'
          mkdir -p "$REPORTS"
          ctest --test-dir build -T memcheck -I "$SHARD,,$SHARDS" --parallel "$(nproc)" --no-tests=error
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: reports
          overwrite: true

  report:
    needs: check
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    permissions:
      actions: read
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v5
        with:
          submodules: true
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      # Each shard is named, so that one which left nothing fails the job.
      - name: Compare with the baseline
        id: compare
        run: |
          mapfile -t shards < <(seq -f 'shards/shard-%g' "$SHARDS")
          third_party/undefgrind/scripts/report "${shards[@]}" --baseline undefgrind-baseline.json \
            --markdown "$GITHUB_STEP_SUMMARY" --html undefgrind.html --sarif undefgrind.sarif || status=$?
          echo "status=${status:-0}" >>"$GITHUB_OUTPUT"
          exit "${status:-0}"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: undefgrind-report
          path: undefgrind.html
          overwrite: true
      # After an incomplete night, code scanning would close the alerts that were not seen.
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && steps.compare.outputs.status != '2' && needs.check.result == 'success' }}
        with:
          sarif_file: undefgrind.sarif
          category: undefgrind
