echo "$who.$op${value:+=$value}" >>"$WORK/trace"
if [[ -e $WORK/fail-$who.$op ]]; then echo "no room on the disk"; exit 3; fi
while [[ -e $WORK/hold-$who.$op ]]; do sleep 0.02; done
export result="$who:${value:-}"
