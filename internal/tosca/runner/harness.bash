# Runs the script $0 in this shell and, however it ends, writes those of the variables $2... that it exported to the
# file $1, each as name, NUL, value, NUL. Those that it inherited go to $1.inherited.
__tosca_file=$1
shift
__tosca_names=("$@")
set --

__tosca_save() {
  local __name __exported='^declare -[a-zA-Z]*x'
  for __name in ${__tosca_names[@]+"${__tosca_names[@]}"}; do
    if [[ $(declare -p -- "$__name" 2>/dev/null) =~ $__exported && -n ${!__name+set} ]]; then
      printf '%s\0%s\0' "$__name" "${!__name}"
    fi
  done >|"$__tosca_file${1:-}"
}
__tosca_save .inherited

# The script may set an EXIT trap of its own.
exit() {
  local __status=${1:-$?}
  ((BASH_SUBSHELL > 0)) || __tosca_save
  builtin exit "$__status"
}
trap __tosca_save EXIT

source "$0"
exit
