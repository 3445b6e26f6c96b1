#!/usr/bin/env bash
# Train, post-edit and score: recipes/post-edit.sh DATA WORK [MINUTES] [more options for train]
# DATA holds train.{src,mt,pe} and dev.{src,mt,pe}. Running it again resumes.
# The best results: recipes/post-edit.sh DATA WORK 60 --pretrained google-t5/t5-small
set -euo pipefail
[ $# -ge 2 ] || { echo "usage: $0 DATA WORK [MINUTES]" >&2; exit 2; }
data=$1 work=$2

[ -e "$work/model" ] ||
  fairseq-ape train --train "$data/train" --valid "$data/dev" --out "$work/model" --minutes "${3:-30}" "${@:4}"
fairseq-ape edit "$work/model" --src "$data/dev.src" --mt "$data/dev.mt" -o "$work/dev.edited"
fairseq-ape score --ref "$data/dev.pe" --hyp "$work/dev.edited" --mt "$data/dev.mt" --html "$work/report.html"
echo "The weights were tuned on dev. The cross-validated scores are under \"validation\" in $work/model/model.json."
