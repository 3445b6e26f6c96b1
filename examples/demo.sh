#!/usr/bin/env bash
# Train, post-edit, score and repair: examples/demo.sh WORK
set -euo pipefail
examples=$(dirname "$0") work=${1:?usage: $0 WORK}
sample=$examples/sample

echo "== Learning from 1,000 triplets. They are synthetic, so the scores show the tool and not its quality."
fairseq-ape train --train "$sample/train" --valid "$sample/dev" --out "$work/model" --minutes 1 --overwrite

echo; echo "== Post-editing 100 new segments. The first few edits:"
fairseq-ape edit "$work/model" --src "$sample/test.src" --mt "$sample/test.mt" -o "$work/test.edited" --diff 2>&1 | sed -n '1,8p;$p'

echo; fairseq-ape score --ref "$sample/test.pe" --hyp "$work/test.edited" --mt "$sample/test.mt" --html "$work/report.html"
echo "Every edit is in $work/report.html"

echo; echo "== Repairing near matches from a translation memory"
fairseq-ape memory build "$work/memory" --langs en:es "$examples/memory.tmx"
paste -d '\n' "$examples/queries.en" <(fairseq-ape repair "$work/memory" "$examples/queries.en" --diff)
