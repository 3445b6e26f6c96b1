#!/usr/bin/env bash
# Table 2 of the FBK paper: recipes/de-en.sh DATA WORK [tiny|cpu|paper]
#
# DATA holds train.{src,mt,pe} and dev.{src,mt,pe}. The WMT 2017 post-edits are published at
# http://www.statmt.org/wmt17/ape-task.html
# The paper size also needs roundtrip.* and parallel.*, about 2 million triplets each, made from the text of the
# WMT 2014 medical task and a pair of engines:
#   fairseq-ape synthesize --round-trip medical.en --back-engine EN_DE --engine DE_EN --out DATA/roundtrip
#   fairseq-ape synthesize --pair parallel.de parallel.en --out DATA/parallel
# It trains on both, with 160 times the real data (section 4.1).
# Set GPUS for several GPUs. For several nodes that share WORK, also set NODES, NODE_RANK and MASTER=HOST:PORT on each.
RECIPE=$0 ARTIFICIAL="roundtrip parallel" STAGES="roundtrip+parallel+train*160" \
  exec "$(dirname "$0")/fbk.sh" "$@"
