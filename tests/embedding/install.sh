#!/usr/bin/env bash
# Usage: install.sh BUILD_FOLDER [LAUNCHER...]
# Installs a build, moves the installation, and then builds and runs the examples away from the checkout, through
# find_package and through pkg-config. The launcher starts MPI's ranks. CC, CXX and FC name the compilers.
set -euo pipefail
here=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")" && pwd)
build=$(cd -- "$1" && pwd)
launcher=("${@:2}")
source=$(cd "$here/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
  echo "FAILED: $*"
  exit 1
}

cmake --install "$build" --prefix "$scratch/first" >/dev/null
mv first moved
prefix=$scratch/moved
cp -r "$source/hosts/examples" "$here/installed" .
PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name neutral.pc)")
export PKG_CONFIG_PATH

if grep -rIlF -e "$source" -e "$build" -e "$scratch/first" "$prefix"; then fail "those files name a folder that may be gone"; fi
if pkg-config --libs neutral | grep -iE 'hdf5|mpi'; then fail "the core links HDF5 or MPI"; fi
if grep -rE '#include [<"](hwy|Random123|pcg|fmt|toml|nlohmann|pugi|hdf5|xxhash|cuda)' "$prefix"; then
  fail "a header needs a library that only the build does"
fi

# by_cmake FOLDER
by_cmake() {
  cmake -S "$1" -B "$1/build" -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
  cmake --build "$1/build" >/dev/null
}

# by_pkg_config PACKAGE SOURCE COMPILER...: makes SOURCE.out
by_pkg_config() {
  # shellcheck disable=SC2046  # the flags are separate words
  "${@:3}" "$2" $(pkg-config --cflags --libs "$1") -o "$2.out"
}

c99=("${CC:-cc}" -std=c99 -pedantic -Wall -Wextra -Werror)
languages=(cpp c)
by_pkg_config neutral examples/cpp/host.cpp "${CXX:-c++}" -std=c++20
by_pkg_config neutral examples/c/host.c "${c99[@]}"
if pkg-config --exists neutral-fortran; then
  languages+=(fortran)
  by_pkg_config neutral-fortran examples/fortran/host.f90 "${FC:-gfortran}"
fi
for language in "${languages[@]}"; do by_cmake "examples/$language"; done
"$here/same_output.sh" "$scratch"/examples/*/host.*.out "$scratch"/examples/*/build/host
"$here/same_output.sh" "$scratch"/examples/*/build/tour

if pkg-config --exists neutral-mpi; then
  by_cmake examples/mpi
  by_pkg_config neutral-mpi examples/mpi/host.c "${c99[@]}"
  # Ranks sum in another order, so nine digits are compared.
  read -r _ total _ <<<"$(examples/c/build/host)"
  expected=$(LC_ALL=C printf 'deposited %.8E eV' "$total")
  for program in examples/mpi/build/host examples/mpi/host.c.out; do
    found=$("${launcher[@]}" "$program")
    [[ $found == "$expected" ]] || fail "$program printed '$found', and not '$expected'"
  done
fi

# The components are found, neutral::io links from C, and each program starts.
by_cmake installed
if pkg-config --exists neutral-io; then
  by_pkg_config neutral-io installed/deck.c "${c99[@]}"
  "$here/same_output.sh" "$scratch/installed/deck.c.out" "$scratch/installed/build/deck"
  for program in "$prefix"/bin/*; do "$program" --help >/dev/null; done
  "$prefix/bin/neutral" run "$here/everything.toml" >/dev/null
  [[ -s everything.h5 ]] || fail "the installed program wrote no result"
fi
