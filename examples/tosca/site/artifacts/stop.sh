#!/usr/bin/env bash
set -eu

# After a reboot the number may belong to another process.
if [[ -n ${pid:-} && $(ps -ww -o args= -p "$pid") == *"--directory $folder"* ]]; then
  kill "$pid"
fi
