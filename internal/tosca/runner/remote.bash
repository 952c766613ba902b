# Runs a script under harness.bash, on the machine to which both were sent.
#
# Standard input brings five lists, each item ending in NUL and each list in an empty item: the script, options for
# Bash, variables to remove, variables to set, and the names of the outputs. When it then ends, the script is stopped.
# What the script prints goes to standard error, and the variables that the harness saved to standard output.
__read() {
  local item
  __items=()
  while IFS= read -r -d '' item || exit 1; [[ $item ]]; do __items+=("$item"); done
}
__read && __script=$PWD/${__items[0]}
__read && __options=("${__items[@]}")
__read && __unset=("${__items[@]}")
__read && __variables=("${__items[@]}")
__read && __outputs=("${__items[@]}")

__harness=$(<"${0%/*}/harness.bash") || exit
__scratch=$(mktemp -d "$PWD/${0%/*}/run.XXXXXX") || exit
trap 'rm -rf "$__scratch"' EXIT
: >"$__scratch/log"

# The script prints to a file, so that a server which it starts does not hold the connection open.
set -m
(
  cd "${__script%/*}" || exit
  for __name in "${__unset[@]}"; do unset -v "$__name"; done
  for __variable in "${__variables[@]}"; do export "$__variable" || exit; done
  exec "$BASH" "${__options[@]}" -c "$__harness" "$__script" "$__scratch/outputs" "${__outputs[@]}"
) </dev/null >>"$__scratch/log" 2>&1 &
__pid=$!
set +m
{
  read -r
  kill -TERM -- "-$__pid"
} <&0 >/dev/null 2>&1 &
__watcher=$!

{
  while kill -0 "$__pid" 2>/dev/null; do
    cat
    sleep 0.2 2>/dev/null || sleep 1
  done
  cat
} <"$__scratch/log" >&2
wait "$__pid"
__status=$?
kill -KILL "$__watcher" 2>/dev/null
wait "$__watcher" 2>/dev/null

for __file in outputs.inherited outputs; do
  printf '\0nubes-tosca\0\0'
  cat "$__scratch/$__file" 2>/dev/null
done
exit "$__status"
