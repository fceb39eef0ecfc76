# shellcheck shell=bash
# What the scripts here and .ci/run share: installing packages, and building.
# Everything here prints to standard error, which leaves standard output to the program.

root=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)

# shellcheck disable=SC2034  # read by the scripts that source this file
{
  program_packages=(g++ cmake make ninja-build librandom123-dev libpcg-cpp-dev libhwy-dev libtomlplusplus-dev libcli11-dev
    libfmt-dev libxxhash-dev nlohmann-json3-dev libpugixml-dev libhdf5-dev)
  test_packages=(libgtest-dev libopenmpi-dev openmpi-bin libgmock-dev librapidcheck-dev qemu-user gfortran pkgconf git)
}

have() { command -v "$1" >/dev/null; }

# require PACKAGE...: installs those that are missing. Without apt it names them, and leaves the check to CMake.
require() {
  if ! have dpkg-query || ! have apt-get; then
    echo "This is not Debian or Ubuntu. If the build fails, install your system's equivalents of: $*"
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat='${Status}' "$package" 2>/dev/null) == *"ok installed"* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  echo "Installing missing packages: ${missing[*]}"
  if (($(id -u) != 0)); then
    if ! have sudo; then
      echo "That needs root, and there is no sudo. As root, run: apt-get install ${missing[*]}"
      return 1
    fi
    as_root=(sudo)
  fi
  # One unreachable source fails the update, though the others may hold all that is needed.
  "${as_root[@]}" apt-get update -qq || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
} >&2 </dev/null

venv=$root/build/venv

# require_python FILE: installs the packages that it lists, from PyPI, into the environment $venv.
require_python() {
  require python3-dev python3-venv
  [[ -x $venv/bin/pip ]] || python3 -m venv "$venv"
  "$venv/bin/pip" install --quiet --disable-pip-version-check --no-compile --requirement "$1"
} >&2

# configure FOLDER [CMAKE OPTION...]: prints CMake's output only when it fails.
configure() {
  local folder=$1 generator=() log
  shift
  # A folder made by plain `cmake -B build` keeps the generator that it has.
  if [[ ! -f $folder/CMakeCache.txt ]] && have ninja; then generator=(-G Ninja); fi
  log=$(cmake -S "$root" -B "$folder" ${generator[@]+"${generator[@]}"} "$@" 2>&1) || {
    echo "$log"
    return 1
  }
} >&2

cores() { nproc 2>/dev/null || getconf _NPROCESSORS_ONLN; }

# build FOLDER [OPTION OF cmake --build...]
build() {
  cmake --build "$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(cores)}" "${@:2}"
} >&2

# Installs what the program needs, and builds it into build/.
build_program() {
  require "${program_packages[@]}"
  # The tests' packages may be missing, so a new build folder leaves the tests out. scripts/test turns them on.
  if [[ ! -f $root/build/build.ninja && ! -f $root/build/Makefile ]]; then configure "$root/build" -DNEUTRAL_TESTS=OFF; fi
  build "$root/build" --target neutral_cli
}

# run_tests FOLDER [CTEST OPTION...]
run_tests() {
  ctest --test-dir "$1" --output-on-failure --no-tests=error --parallel "$(cores)" "${@:2}"
}
