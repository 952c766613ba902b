#!/usr/bin/env bash
set -eu

# The input is missing if create did not get to its end.
if [[ -n ${folder:-} ]]; then
  rm -rf -- "$folder"
fi
