# shellcheck shell=bash
# The set-up that the other scripts source. It keeps the current folder, and leaves stdin and stdout to the program.

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
build=$root/build

say() {
  echo "recordscope: $*" >&2
}

# Installs those of the given Debian packages that are missing.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    [[ -e $build/CMakeCache.txt ]] || say "this system has no apt; install its equivalents of: $*"
    return
  fi
  local installed package missing=() as_root=()
  installed=$(dpkg-query --show --showformat '<${Package} ${db:Status-Status}>' "$@" 2>/dev/null) || true
  for package; do
    [[ $installed == *"<$package installed>"* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      say "packages are missing and there is no sudo; as root, run: apt-get update && apt-get install ${missing[*]}"
      return 2
    fi
    as_root=(sudo)
  fi
  say "installing ${missing[*]}"
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get --quiet --option DPkg::Lock::Timeout=300)
  # One unreachable source fails the update, though the others may have all that we need.
  "${apt[@]}" update </dev/null >&2 || say "apt-get update failed; trying with the lists at hand"
  "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" </dev/null >&2
}

# Installs the given groups of packages.txt.
install_groups() {
  local group names packages=()
  while read -r group names; do
    [[ " $* " != *" $group "* ]] || read -ra packages <<<"${packages[*]} $names"
  done <"$root/packaging/packages.txt"
  install_packages "${packages[@]}"
}

# Prints the first of micromamba, mamba and conda that is present.
conda_program() {
  type -P micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}" | grep --max-count 1 .
}

# Makes an environment in folder $1 with conda-forge's packages $2..., or leaves nothing there.
conda_create() {
  local conda
  conda=$(conda_program) || true
  [[ -n $conda ]] || return 1
  say "installing ${*:2} from conda-forge into $1"
  rm -rf "$1"
  mkdir -p "$(dirname "$1")"
  "$conda" create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "${@:2}" </dev/null >&2 && return
  rm -rf "$1"
  return 1
}

# The system's tools come first: an active conda environment has a protoc and a Qt that do not match Debian's headers.
system_cmake() {
  PATH=/usr/bin:$PATH cmake "$@" </dev/null
}

# The arguments are CMake options.
configure() {
  local generator=(-G Ninja)
  [[ ! -e $build/CMakeCache.txt ]] || generator=()
  system_cmake -S "$root" -B "$build" "${generator[@]}" --log-level WARNING "$@" >&2
}

# Builds target $1, and says nothing if it is up to date.
build_target() {
  NINJA_STATUS='[%f/%t] ' system_cmake --build "$build" --target "$1" \
    --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" |
    sed --unbuffered '/Re-checking globbed directories/d; /^ninja: no work to do/d' >&2
}

# Asks the program itself, so that the search for a library is written once.
tensorflow_works() {
  local sample=$build/share/recordscope/sample
  "$build/bin/recordscope" predict "$sample/digits.tfrecord" --model "$sample/model" --records 0 </dev/null &>/dev/null
}

# Never fails: everything but running a model works without TensorFlow.
ensure_tensorflow() {
  [[ -z ${RECORDSCOPE_LIBTENSORFLOW:-} ]] || return 0
  tensorflow_works || "$root/packaging/install-tensorflow" || true
  touch "$build/tensorflow-tried"
}
