#!/usr/bin/env bash
# Usage: same_output.sh PROGRAM...
# Each program, run in an empty folder, must print what the first does, and that must hold a result.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

expected=$("$1")
grep -E '[1-9]\.[0-9]{16}E' <<<"$expected"
for program in "${@:2}"; do
  rm -f ./*
  found=$("$program")
  diff --label "$1" --label "$program" --unified <(echo "$expected") <(echo "$found")
done
