#!/usr/bin/env bash
# Usage: other_builds.sh [--build] LANGUAGE...
# Configures neutral inside a host of each language (C, Fortran) and as shared libraries, and checks what would be run.
# With --build it compiles and runs the hosts too, which takes several minutes. To test shared libraries in full, run the
# tests of a build that has them.
set -euo pipefail
here=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")" && pwd)
full=false
if [[ $1 == --build ]]; then
  full=true
  shift
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# expect FILE PATTERN, and forbid FILE PATTERN
expect() { grep -qE -e "$2" "$1" || { echo "FAILED: no '$2' in:" && cat "$1" && exit 1; }; }
forbid() { ! grep -E -e "$2" "$1" || { echo "FAILED: '$2' in $1" && exit 1; }; }

for language in "$@"; do
  CXXFLAGS=-ffast-math cmake -G Ninja -S "$here/subproject" -B "$language" -DLANGUAGE="$language" >/dev/null
  ninja -C "$language" -t commands host >all.txt
  tail -n 1 all.txt >link.txt
  grep -F -e '-o CMakeFiles/host.dir/' all.txt >own.txt
  expect all.txt '-O3 .*-fno-fast-math .*solver/solver\.cpp'
  expect link.txt 'libneutral\.a.*stdc\+\+'
  forbid link.txt 'hdf5|mpi|cuda'
  forbid own.txt ' -(O|W|std|fopenmp)'
  cmake --install "$language" --prefix "$scratch/unwanted" >/dev/null
  [[ ! -e unwanted ]] || { echo "FAILED: neutral added to the host's installation" && exit 1; }
  if $full; then cmake --build "$language"; fi
done
if $full; then "$here/same_output.sh" "$scratch"/*/host; fi

cmake -G Ninja -S "$here/../.." -B shared -DBUILD_SHARED_LIBS=ON -DNEUTRAL_TESTS=OFF -DNEUTRAL_CUDA=OFF \
  -DNEUTRAL_FORTRAN=OFF -DNEUTRAL_MPI=OFF -DNEUTRAL_PROGRAM=OFF >/dev/null
expect shared/libneutral/cmake_install.cmake 'libneutral\.so\.[0-9]'
expect shared/libneutral/cmake_install.cmake 'NEW_RPATH ".?[$]ORIGIN'
forbid shared/pkgconfig/neutral.pc 'fmt|omp|stdc'
