# shellcheck shell=bash
# Installing from Debian and from conda-forge. It is installed with the program, so it knows nothing of the sources.

say() {
  echo "recordscope: $*" >&2
}

# Installs those of the given Debian packages that are missing.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    say "this system has no apt; install its equivalents of: $*"
    return
  fi
  local installed package missing=() as_root=()
  installed=$(dpkg-query --show --showformat '<${Package} ${db:Status-Status}>' "$@" 2>/dev/null) || true
  for package; do
    [[ $installed == *"<$package installed>"* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  if ((EUID != 0)); then
    # Started from the window, sudo has no terminal on which to ask for a password.
    if ! command -v sudo >/dev/null || ! { (: </dev/tty) || sudo --non-interactive true; } 2>/dev/null; then
      say "packages are missing and sudo cannot be used; as root, run: apt-get update && apt-get install ${missing[*]}"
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

# Prints the first of micromamba, mamba and conda that is present.
conda_program() {
  type -P micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}" | grep --max-count 1 .
}

# Makes an environment in folder $1 with conda-forge's packages $2..., or leaves nothing there.
# An environment cannot be renamed into place, so $1.unfinished marks one whose making was cut short.
conda_create() {
  local conda log
  conda=$(conda_program) || true
  [[ -n $conda ]] || return 1
  say "installing ${*:2} from conda-forge into $1"
  mkdir -p "$(dirname "$1")"
  touch "$1.unfinished"
  rm -rf "$1"
  # With --quiet, micromamba would not even tell why it failed.
  if ! log=$("$conda" create --yes --prefix "$1" --override-channels --channel conda-forge "${@:2}" </dev/null 2>&1); then
    say "${conda##*/} failed:"$'\n'"$log"
    rm -rf "$1"
  fi
  rm -f "$1.unfinished"
  [[ -d $1 ]]
}
