#!/usr/bin/env bash
set -eu

tar -cf "$archive" -C "$folder" .
