# What the scripts of this folder share. Each can be run alone, installs what it needs, and works under build/ci/.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
root=$PWD
work=$root/build/ci
mkdir -p "$work"
jobs=$(getconf _NPROCESSORS_ONLN)
export CMAKE_BUILD_PARALLEL_LEVEL=$jobs
# The same in every build, ./run and luarocks included, so that ccache can share their objects.
export CC=gcc CFLAGS=-Werror
use_ccache() { export CMAKE_C_COMPILER_LAUNCHER=ccache CCACHE_DEPEND=1 CCACHE_NOHASHDIR=1; }
if command -v ccache >/dev/null; then use_ccache; fi

fail() { echo "$1" >&2 && exit 1; }
need() { "$root/cmake/need-packages" "$@"; }

# Shows a command's output only if it fails.
quietly() {
  local log
  log=$("$@" 2>&1) || fail "$log"
}

# Usage: need_from_conda PROGRAM VERSION, for what Debian does not package.
need_from_conda() {
  export PATH=$work/tools/$1/bin:$PATH
  command -v "$1" >/dev/null && return
  command -v micromamba >/dev/null || fail "$1 $2 is missing. Install it, or micromamba to have it fetched."
  echo "Installing $1 from conda-forge in $work/tools" >&2
  quietly micromamba create -y -p "$work/tools/$1" -c conda-forge "$1=$2"
}

# Usage: configure NAME [CMAKE_OPTION...], then compile NAME [TARGET...]
configure() { quietly cmake -S "$root" -B "$work/$1" "${@:2}"; }
compile() { quietly cmake --build "$work/$1" ${2:+--target} "${@:2}"; }

# Usage: with_module NAME COMMAND...
with_module() { LUA_PATH="$root/lua/?.lua;;" LUA_CPATH="$work/$1/?.so;;" "${@:2}"; }

# The project's files whose paths match the patterns.
files() {
  local pattern
  for pattern; do
    find . \( -name .git -o -name build -o -name build.luarocks \) -prune -o -type f -path "./$pattern" -print
  done | cut -c3- | sort
}

# An empty folder outside the checkout, removed at exit.
make_scratch() {
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
}
