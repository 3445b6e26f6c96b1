#!/usr/bin/env bash
# From a memory and a folder of jobs to drafts, then post-editing: examples/demo.sh WORK
set -euo pipefail
examples=$(dirname "$0") work=${1:?usage: $0 WORK}
sample=$examples/sample
mkdir -p "$work"

echo "== Building a memory from a TMX file. All data here is synthetic, so it shows the tool and not its quality."
fairseq-ape memory build "$work/memory" --langs en:es "$examples/memory.tmx"

echo; echo "== Translating a folder of jobs"
fairseq-ape translate "$examples/jobs" --memory "$work/memory" -o "$work/drafts" --diff
echo; echo "The drafts are in $work/drafts. This is what a translator sees in app/es.po:"
sed '1,/^$/d' "$work/drafts/app/es.po"

echo; echo "== Learning to post-edit from 1,000 triplets"
fairseq-ape train --train "$sample/train" --valid "$sample/dev" --out "$work/model" --minutes 1 --overwrite

echo; echo "== Post-editing 100 new segments. The first few edits:"
fairseq-ape translate "$sample/test.src" --mt "$sample/test.mt" --model "$work/model" -o "$work/test.edited" --diff 2>&1 |
  sed -n '1,8p;$p'

echo; fairseq-ape score --ref "$sample/test.pe" --hyp "$work/test.edited" --mt "$sample/test.mt" --html "$work/report.html"
echo "Every edit is in $work/report.html"
