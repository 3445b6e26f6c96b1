#!/usr/bin/env bash
# Table 1 of the FBK paper: recipes/en-de.sh DATA WORK [tiny|cpu|paper]
#
# DATA holds train.{src,mt,pe} and dev.{src,mt,pe}. The WMT 2016 and 2017 post-edits are published at
# http://www.statmt.org/wmt17/ape-task.html
# The paper size also needs artificial4m.* and artificial500k.*, Junczys-Dowmunt and Grundkiewicz's triplets, from
# https://github.com/amuNMT/amuNMT/wiki/AmuNMT-for-Automatic-Post-Editing
# It trains on the 4 million, then on the 500,000 with 20 times the real data (section 4.1).
# Set GPUS for several GPUs. For several nodes that share WORK, also set NODES, NODE_RANK and MASTER=HOST:PORT on each.
RECIPE=$0 ARTIFICIAL="artificial4m artificial500k" STAGES="artificial4m artificial500k+train*20" \
  exec "$(dirname "$0")/fbk.sh" "$@"
