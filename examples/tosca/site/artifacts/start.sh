#!/usr/bin/env bash
set -eu

: >server.log
python3 -u -m http.server 0 --bind 127.0.0.1 --directory "$folder" >>server.log 2>&1 &
export pid=$!

until url=$(grep -oE 'http://127\.0\.0\.1:[0-9]+' server.log); do
  kill -0 "$pid" || { cat server.log; exit 1; }
  sleep 0.1
done
export url
