# What the scripts of this folder share. Each can be run alone, installs what it needs, and works under build/ci/.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
root=$PWD
work=$root/build/ci
mkdir -p "$work"
jobs=$(getconf _NPROCESSORS_ONLN)
export PATH=$work/tools/bin:$PATH CMAKE_BUILD_PARALLEL_LEVEL=$jobs
if command -v ccache >/dev/null; then export CMAKE_C_COMPILER_LAUNCHER=ccache; fi

fail() { echo "$1" >&2 && exit 1; }
need() { "$root/cmake/need-packages" "$@"; }

# Shows a command's output only if it fails.
quietly() {
  local log
  log=$("$@" 2>&1) || fail "$log"
}

# Usage: need_from_conda PROGRAM..., for what Debian does not package.
need_from_conda() {
  local program verb
  for program; do
    command -v "$program" >/dev/null && continue
    command -v micromamba >/dev/null || fail "$program is missing. Install it, or micromamba to have it fetched."
    echo "Installing $program from conda-forge in $work/tools" >&2
    verb=$([[ -d $work/tools/conda-meta ]] && echo install || echo create)
    quietly micromamba "$verb" -y -p "$work/tools" -c conda-forge "$program"
  done
}

# Usage: configure NAME [CMAKE_OPTION...], then compile NAME [TARGET...]
configure() { quietly cmake -S "$root" -B "$work/$1" -DRIGID2D_WERROR=ON "${@:2}"; }
compile() { quietly cmake --build "$work/$1" ${2:+--target} "${@:2}"; }

# Usage: with_module NAME COMMAND...
with_module() { LUA_PATH="$root/lua/?.lua;;" LUA_CPATH="$work/$1/?.so;;" "${@:2}"; }

# The project's files that match the patterns, committed or not.
files() { git ls-files --cached --others --exclude-standard -- "$@"; }

# An empty folder outside the checkout, removed at exit.
make_scratch() {
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
}
