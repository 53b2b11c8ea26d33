#!/usr/bin/env bash
# Runs go test with the race detector, in the tests' executors and trackers too.
# A race there wouldn't fail a test, so every process writes its reports to one folder.
set -uo pipefail

reports=$(mktemp -d)
trap 'rm -rf "$reports"' EXIT
GORACE="log_path=$reports/race atexit_sleep_ms=0" CGO_ENABLED=1 go test -vet=off -race -count 1 "$@"
status=$?
for report in "$reports"/race.*; do
	if [[ -e $report ]]; then
		cat "$report"
		status=1
	fi
done
exit "$status"
