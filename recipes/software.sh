#!/bin/sh
# Raw software strings and a real engine: Apertium translates a memory's sources, a model learns to correct
# it, and memory, engine and model together translate a PO file.
#
#   recipes/software.sh DATA WORK [MINUTES]
#
# DATA/tm/software-en-es holds memory.en, memory.es, dev.en and dev.es. Finished steps in WORK are not repeated.
# Nothing learns from dev: `train` takes its validation set from the memory.
set -eu
[ $# -ge 2 ] || { echo "usage: $0 DATA WORK [MINUTES]" >&2; exit 2; }
data=$1/tm/software-en-es work=$2 minutes=${3:-30}
python=${PYTHON:-python}
engine=apertium:eng-spa
mkdir -p "$work"

ape() { "$python" -m fairseq_ape "$@"; }

# step FILE COMMAND...: FILE is the command's output, and appears only when that is complete.
step() {
    file=$work/$1
    shift
    [ -e "$file" ] || { echo "== $file" >&2; "$@" > "$file.part"; mv "$file.part" "$file"; }
}

translate() {
    "$python" -c '
import sys
from fairseq_ape.engines import open_engine
from fairseq_ape.formats.lines import read_lines, write_lines
write_lines(None, open_engine(sys.argv[1]).translate(read_lines(sys.argv[2])))' "$engine" "$1"
}

as_po() {
    printf 'msgid ""\nmsgstr "Language: es\\nContent-Type: text/plain; charset=UTF-8\\n"\n'
    sed 's/[\\"]/\\&/g' "$1" | awk '{ printf "\nmsgctxt \"%d\"\nmsgid \"%s\"\nmsgstr \"\"\n", NR, $0 }'
}

targets() {
    "$python" -c '
import sys
from fairseq_ape.formats.jobs import read_segments
from fairseq_ape.formats.lines import write_lines
write_lines(None, (segment.target for segment in read_segments(sys.argv[1])))' "$1"
}

step train.src cat "$data/memory.en"
step train.pe cat "$data/memory.es"
step train.mt translate "$data/memory.en"
step model.done ape train --train "$work/train" --out "$work/model" --minutes "$minutes"
step memory.done ape memory build "$work/memory" --langs en:es \
    --pair "$data/memory.en" "$data/memory.es" --engine "$engine"

step dev.apertium translate "$data/dev.en"
step dev.edited ape edit "$work/model" --src "$data/dev.en" --mt "$work/dev.apertium"

# `repair` marks each target as a match or as MT, and `edit` corrects only the MT.
step dev.po as_po "$data/dev.en"
step repaired.po ape repair "$work/memory" "$work/dev.po" --engine "$engine"
step final.po ape edit "$work/model" "$work/repaired.po"
step dev.repaired targets "$work/repaired.po"
step dev.final targets "$work/final.po"

for output in dev.apertium dev.edited dev.repaired dev.final; do
    step "$output.json" ape score --ref "$data/dev.es" --hyp "$work/$output" --json
done

row() {
    "$python" -c '
import json, sys
print("| {} | {ter:.1f} | {bleu:.1f} | {wer:.1f} |".format(sys.argv[1], **json.load(sys.stdin)))' "$1" < "$work/$2.json"
}

echo "| System | TER | BLEU | WER |"
echo "|---|---|---|---|"
row "Apertium" dev.apertium
row "Apertium, post-edited" dev.edited
row "Memory, else Apertium" dev.repaired
row "Memory, else Apertium post-edited" dev.final
