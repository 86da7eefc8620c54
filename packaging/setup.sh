# shellcheck shell=bash
# The set-up that the other scripts source. It keeps the current folder, and leaves stdin and stdout to the program.

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
build=$root/build
# shellcheck source=packaging/installing.sh
source "$root/packaging/installing.sh"

# Installs the given groups of packages.txt.
install_groups() {
  local group names packages=()
  while read -r group names; do
    [[ " $* " != *" $group "* ]] || read -ra packages <<<"${packages[*]} $names"
  done <"$root/packaging/packages.txt"
  # Without apt there is only advice, and that once.
  if command -v apt-get >/dev/null || [[ ! -e $build/CMakeCache.txt ]]; then
    install_packages "${packages[@]}"
  fi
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
