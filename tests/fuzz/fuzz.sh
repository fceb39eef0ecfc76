#!/usr/bin/env bash
# Usage: tests/fuzz/fuzz.sh [SECONDS [PARSER...]]
# Fuzzes the parsers toml, params, table and overrides, for a minute each, under the address and undefined-behaviour
# sanitizers. An input that breaks one is left in tests/fuzz/inputs/, where it seeds later runs, and
# where the tests replay it.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../../scripts/setup.sh"
require clang libclang-rt-dev make libfmt-dev libtomlplusplus-dev

seconds=${1:-60}
parsers=("${@:2}")
if ((${#parsers[@]} == 0)); then parsers=(toml params table overrides); fi

mkdir -p "$root/build/fuzz"
cd "$root/build/fuzz"
ln -sfn "$root" tree
make --silent --file tree/tests/fuzz/Makefile --jobs "${JOBS:-$(cores)}"

for parser in "${parsers[@]}"; do
  mkdir -p "$parser"
  cp tree/tests/fuzz/inputs/"$parser"-* "$parser"
  FUZZ_PARSER=$parser ./fuzzer "$parser" -max_total_time="$seconds" -max_len=1024 -timeout=5 -rss_limit_mb=1024 \
    -dict=tree/tests/fuzz/words.dict -verbosity=0 -print_funcs=0 -print_final_stats=1 \
    -artifact_prefix="tree/tests/fuzz/inputs/$parser-"
done
