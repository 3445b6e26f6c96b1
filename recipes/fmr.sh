#!/bin/sh
# The repair paper's Table 1 on its own memory and test set, with its three kinds of engine, and then the
# learned method on all three memories.
#
#   recipes/fmr.sh DATA WORK [UPDATES]
#
# DATA/tm holds dgt-en-es, software-en-es and pydocs-en-es. Finished steps in WORK are not repeated.
# It needs apertium-eng-spa, and for Thot: pip install 'sil-machine[thot]==1.9.3'
set -eu
[ $# -ge 2 ] || { echo "usage: $0 DATA WORK [UPDATES]" >&2; exit 2; }
data=$1/tm work=$2 updates=${3:-600}
dgt=$data/dgt-en-es thot=$(dirname "$0")/thot_engine.py
python=${PYTHON:-python}
mkdir -p "$work"

# step FILE COMMAND...: FILE is the command's output, and appears only when that is complete.
step() {
    file=$work/$1
    shift
    [ -e "$file" ] || { echo "== $file" >&2; "$@" > "$file.part"; mv "$file.part" "$file"; }
}

# unseen FILE: the lines of the memory's FILE whose source is not a test line.
unseen() {
    awk 'FNR == 1 { file++ } file == 1 { test[$0]; next } file == 2 { keep[FNR] = !($0 in test); next } keep[FNR]' \
        "$dgt/test.en" "$dgt/memory.en" "$1"
}
evaluate() { "$python" -m fairseq_ape.fmr evaluate "$@"; }
on_dgt() {
    evaluate --memory "$dgt/memory.en" "$dgt/memory.es" --test "$dgt/test.en" "$dgt/test.es" --tokenized --max-words 100 "$@"
}

step unseen.en unseen "$dgt/memory.en"
step unseen.es unseen "$dgt/memory.es"
step thot.done "$python" "$thot" train "$work/thot" "$work/unseen.en" "$work/unseen.es"

# SRC_PE reads only the source, so the source stands in for the MT.
for side in src:en mt:en pe:es; do
    step "train.${side%:*}" awk 'NR % 40' "$work/unseen.${side#*:}"
    step "valid.${side%:*}" awk 'NR % 40 == 0' "$work/unseen.${side#*:}"
done
step data.done "$python" -m fairseq_ape prepare --train "$work/train" --valid "$work/valid" --out "$work/data" \
    --vocabulary-size 2000 --overwrite
step nmt.log "$python" -m fairseq_cli.train "$work/data" --user-dir "$("$python" -m fairseq_ape user-dir)" \
    --task ape --arch ape_gru --encoders src --embed-dim 96 --encoder-dim 96 --decoder-dim 192 --attention-dim 96 \
    --criterion cross_entropy --optimizer adam --clip-norm 1 --lr 0.008 --lr-scheduler polynomial_decay \
    --warmup-updates 50 --total-num-update "$updates" --max-update "$updates" --max-tokens 1200 --num-workers 0 \
    --save-dir "$work/nmt" --no-epoch-checkpoints --log-format simple

# The two trained engines know the memory by heart, so it cannot teach a selector how far to trust them.
step paper.md on_dgt --paper-only --engine apertium:eng-spa \
    --engine "command:'$python' '$thot' translate '$work/thot'" --engine "fairseq:$work/nmt/checkpoint_last.pt"
step dgt.md on_dgt --engine apertium:eng-spa
for name in software pydocs; do
    folder=$data/$name-en-es
    step "$name.md" evaluate --memory "$folder/memory.en" "$folder/memory.es" --test "$folder/dev.en" "$folder/dev.es" \
        --engine apertium:eng-spa
done

for name in paper dgt software pydocs; do
    printf '## %s\n\n' "$name"
    cat "$work/$name.md"
    echo
done
