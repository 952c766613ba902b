#!/usr/bin/env bash
# Takes the stack in main.tf through its whole life on the sandbox. It needs no account, and leaves nothing behind.
#
#   run.sh [CLI]    CLI is tofu or terraform, by name or path; by default the first of them on PATH
set -euo pipefail

fail() {
  echo "demo: $*" >&2
  exit 1
}

here=$(cd "$(dirname "$0")" && pwd)
# A clone has the programs in bin, a release archive at its top.
nubes=$(PATH=$here/../../bin:$here/../..:$PATH type -P nubes) || fail "cannot find nubes: run 'make build', or put it on PATH"
cli=$(type -P "${1:-tofu}" || type -P "${1:-terraform}") || fail "cannot find ${1:-tofu or terraform}: put it on PATH, or name its path"

work=$(mktemp -d)
sandbox=
clean_up() {
  if [ -n "$sandbox" ]; then
    kill "$sandbox" 2>/dev/null && wait "$sandbox" || true
  fi
  rm -rf "$work"
}
trap clean_up EXIT

bold='' plain=''
if [ -t 1 ] && [ -z "${NO_COLOR:-}" ]; then bold=$'\e[1;36m' plain=$'\e[0m'; fi

step() { printf '\n%s==> %s%s\n' "$bold" "$*" "$plain"; }

run() { "$cli" -chdir="$work" "$1" -no-color "${@:2}"; }

show() {
  echo "\$ ${cli##*/} $*"
  run "$@"
}

# plan shows of a plan only the resources, the values that change and the sum.
plan() { show plan "$@" | sed -nE '/known after apply/d; /^(\$ |  # |Plan:|No changes)| -> [0-9]/p'; }

apply() {
  plan "$@" -out=tfplan
  show apply tfplan
}

# None of the user's settings may lead the demo to a real account, backend or registry.
unset "${!TF_@}" "${!NUBES_@}"
export HOME=$work TF_CLI_CONFIG_FILE=$work/cli.tfrc TF_IN_AUTOMATION=1 TF_INPUT=0 CHECKPOINT_DISABLE=1 NUBES_API_TOKEN=demo

step "1/6 Start the sandbox, an emulator of the cloud, and install the provider into a scratch folder"
mkfifo "$work/endpoint"
"$nubes" sandbox --listen 127.0.0.1:0 --job-time 200ms >"$work/endpoint" 2>"$work/log" &
sandbox=$!
read -r NUBES_API_ENDPOINT <"$work/endpoint" || fail "the sandbox did not start: $(cat "$work/log")"
export NUBES_API_ENDPOINT
echo "The API is at $NUBES_API_ENDPOINT"
"$nubes" install --dir "$work/mirror" >"$work/log" 2>&1 || fail "$(cat "$work/log")"
echo "provider_installation {
  filesystem_mirror { path = \"$work/mirror\" }
}" >"$TF_CLI_CONFIG_FILE"
cp "$here/main.tf" "$work"
show init | sed -nE '/^\$ |Installed/p'

step "2/6 Create an S3 account, a bucket, PostgreSQL with a user, and an app that is wired to them"
apply
database=$(run output -raw database_id)

step "3/6 Find nothing to change"
plan -detailed-exitcode

step "4/6 Give the database more memory"
apply -var database_memory=2048

step "5/6 Destroy: services are suspended, and no data is lost"
apply -destroy

step "6/6 Apply again: everything is adopted and resumed"
apply -var database_memory=2048
[ "$(run output -raw database_id)" = "$database" ] || fail "the database is not the one that was created first"
plan -var database_memory=2048 -detailed-exitcode

step "Done: it is the same database, $database. The stack is in $here/main.tf"
