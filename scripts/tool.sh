#!/usr/bin/env bash
# Prints the path of a tool, after installing it into .tools (or $NUBES_TOOLS) if need be.
#
#   tool.sh NAME    tofu, terraform, golangci-lint, goreleaser, actionlint, tfplugindocs or mkdocs, as pinned below
#   tool.sh clis    the usable tofu and terraform on PATH, else the pinned tofu; separated by colons
#   tool.sh both    the pinned tofu and terraform, separated by a colon
#   tool.sh peers   the conda prefix with the programs that the peers suites test against; $NUBES_PEERS if set
#   tool.sh servers the same for Vault, Kubernetes, the AWS CLI and the providers that scans use; $NUBES_SERVERS if set
#   tool.sh postgresql  the conda prefix of PostgreSQL
#   tool.sh openssh     the conda prefix with the SSH server and client that the TOSCA suite uses
#   tool.sh openstack   the folder into which Debian 12's OpenStack is unpacked; nothing is installed or started
#
# Tools come from conda-forge where micromamba exists, else from their makers.
set -euo pipefail

tofu=1.11.5
terraform=1.15.5
golangci_lint=2.12.2
goreleaser=2.11.2
actionlint=1.7.12
tfplugindocs=0.25.0
mkdocs_material=9.7.6
peers=(
  terraform-provider-aws=6.46.0 terraform-provider-random=3.9.0 terraform-provider-tls=4.3.0
  terraform-provider-time=0.14.0 terraform-provider-local=2.9.0 terraform-provider-openstack=1.31.0
  moto=5.1.22 flask flask-cors boto3 ansible-core=2.20.3 "mkdocs-material=$mkdocs_material"
)
servers=(
  vault=2.0.1 kubernetes-server=1.34.3 kubernetes-client=1.34.3 etcd=3.4.16 awscli=2.36.47
  terraform-provider-vault=5.9.0 terraform-provider-kubernetes=3.1.0 terraform-provider-postgresql=1.26.0
)
postgresql=18.6
openssh=(openssh=10.5p1 nss_wrapper=1.1.16)
openstack=(python3-keystone python3-glance python3-placement python3-neutron python3-nova)
openstack_data=(glance-common neutron-common nova-common) # without what they depend on
oldest_cli_minor=11 # write-only attributes came with 1.11 in both CLIs

tools=${NUBES_TOOLS:-$(cd "$(dirname "$0")/.." && pwd)/.tools}
tofu_releases=${TOFU_RELEASES:-https://github.com/opentofu/opentofu/releases/download}
terraform_releases=${TERRAFORM_RELEASES:-https://releases.hashicorp.com/terraform}
export CHECKPOINT_DISABLE=1

fail() {
  echo "tool.sh: $*" >&2
  exit 1
}

has() { command -v "$1" >/dev/null; }

version_on_path() {
  { "$1" --version 2>/dev/null || true; } | grep -oE '[0-9]+\.[0-9]+\.[0-9]+' | sed -n 1p || true
}

# once DIR INSTALLER ARGS... runs INSTALLER DIR ARGS..., unless an earlier run got to its end.
once() {
  local dir=$1 installer=$2
  shift 2
  [ ! -e "$dir/.installed" ] || return 0
  echo "Installing ${dir##*/} into $tools" >&2
  rm -rf "$dir"
  mkdir -p "$tools"
  "$installer" "$dir" "$@" >&2
  touch "$dir/.installed"
}

from_conda() {
  local dir=$1 settings attempt
  shift
  has micromamba || fail "${dir##*/} comes from conda-forge: install micromamba and run this again"
  # Micromamba records every prefix in the home folder, so it gets its own, with only the user's settings in it.
  mkdir -p "$tools/mamba"
  for settings in "$HOME"/.{conda,mamba}rc; do
    [ ! -e "$settings" ] || ln -sf "$settings" "$tools/mamba/"
  done
  for attempt in 1 2 3; do
    HOME=$tools/mamba micromamba create --quiet --yes --prefix "$dir" --override-channels --channel conda-forge "$@" && return
    rm -rf "$dir"
    sleep "$attempt"
  done
  fail "micromamba could not install $*"
}

# from_debian DIR unpacks OpenStack and the packages that this machine lacks for it. No script of a package runs, and
# apt keeps its lists in DIR, so the system stays as it is.
from_debian() (
  grep -qs '^VERSION_CODENAME=bookworm' /etc/os-release && [ -x /usr/bin/python3 ] ||
    fail "the OpenStack suite needs Debian 12 with its python3: run it in such a container"
  mkdir -p "$1"/apt/{lists,archives}/partial
  cd "$1/apt/archives"
  apt=(apt-get -qq -o "Dir::State::lists=$1/apt/lists" -o "Dir::Cache=$1/apt" -o Debug::NoLocking=1 -o Acquire::Retries=3
    -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update
  "${apt[@]}" install --yes --download-only --no-install-recommends "${openstack[@]}"
  "${apt[@]}" download "${openstack_data[@]}"
  for package in ./*.deb; do dpkg -x "$package" "$1"; done
  rm -r "$1/apt"
)

from_go() { GOBIN=$1/bin go install "$2"; }

# from_release DIR URL ARCHIVE CHECKSUMS
from_release() (
  mkdir -p "$1/bin"
  cd "$1"
  curl --fail --silent --show-error --location --retry 3 --remote-name-all "$2/$3" "$2/$4" ||
    fail "cannot download $2/$3: put tofu or terraform on PATH instead"
  want=$(awk -v file="$3" '$2 == file { print $1 }' "$4")
  got=$(if has sha256sum; then sha256sum "$3"; else shasum -a 256 "$3"; fi)
  [ "${got%% *}" = "$want" ] || fail "$3 does not match its checksum in $4: nothing was installed"
  case $3 in
    *.zip) unzip -q "$3" -d bin ;;
    *) tar -xzf "$3" -C bin ;;
  esac
  rm "$3"
)

# pinned NAME VERSION CONDA-PACKAGE INSTALLER ARGS... uses the installer where conda-forge is not to be had.
pinned() {
  local name=$1 version=$2 package=$3 dir=$tools/$1-$2
  shift 3
  if [ "$(version_on_path "$name")" = "$version" ]; then
    command -v "$name"
    return
  elif [ -n "$package" ] && has micromamba; then
    once "$dir" from_conda "$package=$version"
  else
    once "$dir" "$@"
  fi
  echo "$dir/bin/$name"
}

platform() { echo "$(go env GOHOSTOS)_$(go env GOHOSTARCH)"; }

clis() {
  local name minor found=
  for name in tofu terraform; do
    minor=$(version_on_path "$name" | cut -d. -f2)
    [ "${minor:-0}" -lt $oldest_cli_minor ] || found+=:$(command -v "$name")
  done
  if [ -n "$found" ]; then echo "${found#:}"; else tool tofu; fi
}

tool() {
  case $1 in
    clis) clis ;;
    both) { tool tofu; tool terraform; } | paste -sd: - ;;
    tofu)
      pinned tofu $tofu opentofu \
        from_release "$tofu_releases/v$tofu" "tofu_${tofu}_$(platform).tar.gz" "tofu_${tofu}_SHA256SUMS" ;;
    terraform)
      pinned terraform $terraform terraform \
        from_release "$terraform_releases/$terraform" "terraform_${terraform}_$(platform).zip" "terraform_${terraform}_SHA256SUMS" ;;
    golangci-lint) pinned "$1" $golangci_lint "$1" from_go "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$golangci_lint" ;;
    goreleaser) pinned "$1" $goreleaser "$1" from_go "github.com/goreleaser/goreleaser/v2@v$goreleaser" ;;
    actionlint) pinned "$1" $actionlint "$1" from_go "github.com/rhysd/actionlint/cmd/actionlint@v$actionlint" ;;
    tfplugindocs) pinned "$1" $tfplugindocs "" from_go "github.com/hashicorp/terraform-plugin-docs/cmd/tfplugindocs@v$tfplugindocs" ;;
    mkdocs)
      local prefix=${NUBES_PEERS:-$tools/mkdocs-material-$mkdocs_material}
      [ -n "${NUBES_PEERS:-}" ] || once "$prefix" from_conda "mkdocs-material=$mkdocs_material"
      echo "$prefix/bin/mkdocs" ;;
    peers)
      local prefix=${NUBES_PEERS:-$tools/peers-$(cksum <<<"${peers[*]}" | cut -d' ' -f1)}
      [ -n "${NUBES_PEERS:-}" ] || once "$prefix" from_conda "${peers[@]}"
      echo "$prefix" ;;
    servers)
      local prefix=${NUBES_SERVERS:-$tools/servers-$(cksum <<<"${servers[*]}" | cut -d' ' -f1)}
      [ -n "${NUBES_SERVERS:-}" ] || once "$prefix" from_conda "${servers[@]}"
      echo "$prefix" ;;
    postgresql)
      once "$tools/postgresql-$postgresql" from_conda "postgresql=$postgresql"
      echo "$tools/postgresql-$postgresql" ;;
    openssh)
      once "$tools/${openssh[0]/=/-}" from_conda "${openssh[@]}"
      echo "$tools/${openssh[0]/=/-}" ;;
    openstack)
      once "$tools/openstack-bookworm" from_debian
      echo "$tools/openstack-bookworm" ;;
    *) fail "unknown tool '$1': the top of this file lists them" ;;
  esac
}

tool "${1:-}"
