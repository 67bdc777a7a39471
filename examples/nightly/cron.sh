#!/bin/bash
# A nightly undefgrind job for a CMake project: cron.sh SOURCE_FOLDER WORK_FOLDER
#
# It prints only when something needs a look, so cron sends mail only then. A crontab for it:
#
#     MAILTO=team@example.com
#     PATH=/opt/undefgrind/bin:/usr/bin:/bin
#     17 2 * * * git -C ~/project pull -q && ~/project/cron.sh ~/project ~/nightly
#
# The baseline is SOURCE_FOLDER/undefgrind-baseline.json. WORK_FOLDER/latest has the last night's results.
set -eu

source=$(realpath -e "${1:?give the source folder}")
work=$(realpath -m "${2:?give the work folder}")
launcher=$(command -v undefgrind) || { echo "undefgrind is not on PATH" && exit 2; }

mkdir -p "$work"
exec 9>"$work/lock"
flock -n 9 || { echo "the last run in $work has not finished" && exit 2; }
night=$(mktemp -d "$work/$(date +%F).XXXX")
ln -sfn "$night" "$work/latest"

# step NAME COMMAND...: keeps the output, and shows its end on failure.
step() {
    "${@:2}" >"$night/$1.log" 2>&1 9>&- && return
    local status=$?
    echo "== $1 failed, see $night/$1.log"
    tail -n 200 "$night/$1.log"
    return "$status"
}

step configure cmake -S "$source" -B "$work/build" -DCMAKE_BUILD_TYPE=RelWithDebInfo \
    -DMEMORYCHECK_TYPE=Valgrind -DMEMORYCHECK_COMMAND="$launcher"
step build cmake --build "$work/build" --parallel "$(nproc)"

# %q{REPORTS} lets the path have spaces. Findings do not fail ctest, since the baseline may know them.
export REPORTS=$night/reports VALGRIND_OPTS='--trace-children=yes --report-file=/%q{REPORTS}/%p.jsonl'
mkdir "$REPORTS"
status=0
step tests ctest --test-dir "$work/build" -T memcheck --parallel "$(nproc)" --no-tests=error || status=$?
step report undefgrind-report "$REPORTS" --source-root "$source" --baseline "$source/undefgrind-baseline.json" \
    --html "$night/report.html" || status=$?
exit "$status"
