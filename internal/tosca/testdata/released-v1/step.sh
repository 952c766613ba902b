echo "$who.$op${value:+=$value}" >>"$WORK/trace"
export result="$who:${value:-}"
