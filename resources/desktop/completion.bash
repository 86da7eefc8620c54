# shellcheck shell=bash
# Completes subcommands and options from the program's own help, so it is never out of date.
_recordscope() {
  local word=${COMP_WORDS[COMP_CWORD]} commands command=() choices=
  commands=$("$1" --help | sed -nE '/^Subcommands:/,$ s/^  ([a-z]+) .*/\1/p')
  ((COMP_CWORD < 2)) || ! grep -qxF -- "${COMP_WORDS[1]}" <<<"$commands" || command=("${COMP_WORDS[1]}")
  if [[ $word == -* ]]; then
    choices=$("$1" "${command[@]}" --help | sed -nE 's/^  (-[a-z],)?(--[a-z-]+).*/\2/p')
  elif [[ $3 == --fail-on ]]; then
    choices="error warning note never"
  elif [[ $3 == --view ]]; then
    choices="records gallery objects profile findings tools groups model repair files"
  elif ((COMP_CWORD == 1)); then
    choices=$commands
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _recordscope recordscope
