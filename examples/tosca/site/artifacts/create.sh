#!/usr/bin/env bash
set -eu

# The working folder is the node's own, and lasts as long as it does.
export folder=$PWD/public
mkdir -p "$folder"
