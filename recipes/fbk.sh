#!/usr/bin/env bash
# The FBK paper's table, with fairseq's own commands. Run it through en-de.sh or de-en.sh, which set:
#   ARTIFICIAL  the prefixes of artificial data that the paper size reads from DATA
#   STAGES      the paper size's training mixtures, in order; each fine-tunes the one before
# Every step is skipped once it is done, so running it again resumes.
set -euo pipefail
[ $# -ge 2 ] || { echo "usage: $RECIPE DATA WORK [tiny|cpu|paper]" >&2; exit 2; }
data=$(realpath "$1") size=${3:-cpu} here=$(dirname "$(realpath "$0")")
mkdir -p "$2" && cd "$2"

plugin=(--user-dir "$(fairseq-ape user-dir)" --task ape)
adam=(--optimizer fused_adamw --adam-betas '(0.9,0.98)' --clip-norm 1 --lr-scheduler timed --cpu)
arch=ape_gru stages=(train) extra=() jobs=${JOBS:-2} beam=12 nbest=50 cycles=3 order=4
edit=("${adam[@]}" --lr 3e-3 --max-tokens 1500 --max-update 3500 --vary-errors 0.6)
case $size in
  tiny)
    small=(--embed-dim 16 --lr 1e-2 --warmup-updates 2 --max-tokens 1000 --max-update 8)
    gru=("${adam[@]}" "${small[@]}" --encoder-dim 8 --decoder-dim 16 --attention-dim 8 --save-interval-updates 4)
    edit=("${adam[@]}" "${small[@]}" --hidden-dim 16)
    subwords=512 beam=2 nbest=3 cycles=1 order=2 ;;
  cpu)
    gru=("${adam[@]}" --lr 5e-3 --max-tokens 1200 --max-update 4500)
    subwords=3072 ;;
  paper)  # Section 4.3. fairseq averages over tokens unless told that Nematus averages over sentences.
    workers=(--distributed-world-size $((${GPUS:-1} * ${NODES:-1})))
    [ "${NODES:-1}" = 1 ] || workers+=(--nprocs-per-node "${GPUS:-1}" --distributed-rank $((NODE_RANK * ${GPUS:-1}))
                                       --distributed-init-method "tcp://$MASTER")
    gru=(--optimizer adagrad --lr 0.01 --lr-scheduler fixed --sentence-avg --clip-norm 1 --max-length 50
         --batch-size $((100 / (${GPUS:-1} * ${NODES:-1}))) --required-batch-size-multiple 1
         --save-interval-updates 10000 --patience 10 "${workers[@]}")
    edit=(--optimizer fused_adamw --clip-norm 1 --lr-scheduler timed --lr 3e-3 --max-tokens 4000 --max-update 50000
          --max-length 300 --save-interval-updates 10000 "${workers[@]}")
    arch=ape_gru_wmt17 subwords=50048 jobs=1
    read -ra stages <<<"$STAGES"
    for name in $ARTIFICIAL; do extra+=(--extra "$name=$data/$name"); done ;;
  *) echo "the size is tiny, cpu or paper, not $size" >&2; exit 2 ;;
esac
[ "$size" = paper ] || export OMP_NUM_THREADS=1  # Small networks gain more from processes than from threads.
[ "$(cat size 2>/dev/null || echo "$size $data")" = "$size $data" ] || { echo "$PWD holds another run" >&2; exit 2; }
echo "$size $data" >size

once() {  # once NAME COMMAND...: run it with its output in NAME.log, unless it has succeeded before.
  [ ! -e "$1.done" ] || return 0
  echo "$(date +%T) $1" >&2
  "${@:2}" >"$1.log" 2>&1 || { tail -n 20 "$1.log" >&2; exit 1; }
  touch "$1.done"
}
running=()
spawn() {  # In the background, with at most $jobs at a time.
  if [ ${#running[@]} -ge "$jobs" ]; then wait "${running[0]}"; running=("${running[@]:1}"); fi
  "$@" &
  running+=($!)
}
finish() { for pid in "${running[@]}"; do wait "$pid"; done; running=(); }

train() {  # train NAME OPTION...: through all stages. NAME then links to the last.
  local from=()
  for stage in "${!stages[@]}"; do
    once "$1.$stage" fairseq-train bin "${plugin[@]}" --train-subset "${stages[stage]}" --save-dir "$1.$stage" \
      --keep-best-checkpoints 2 --no-epoch-checkpoints --keep-interval-updates 1 --num-workers 0 \
      --skip-invalid-size-inputs-valid-test --log-format simple "${from[@]}" "${@:2}"
    from=(--finetune-from-model "$1.$stage/checkpoint_best.pt")
  done
  ln -sfn "$1.$stage" "$1"
}
generate=(fairseq-generate bin "${plugin[@]}" --gen-subset valid --quiet)
decode() {  # decode NAME: with its best checkpoint, into NAME.nbest.
  once "$1.decode" "${generate[@]}" --path "$1/checkpoint_best.pt" --nbest-file "$1.nbest" \
    --beam $beam --nbest $beam --batch-size $((400 / beam))
}
rerank() { python -m fairseq_ape.rerank "$@" --mt "$data/dev.mt"; }
tune() { rerank tune "$@" --ref "$data/dev.pe" --metric bleu; }

if [ "${NODE_RANK:-0}" = 0 ]; then
  once prepare fairseq-ape prepare --train "$data/train" --valid "$data/dev" "${extra[@]}" \
    --vocabulary-size $subwords --out bin --overwrite
fi
until [ -e prepare.done ]; do sleep 10; done

spawn train MT+SRC_PE_TSL --arch $arch --encoders src+mt --criterion tsl "${gru[@]}"
spawn train MT+SRC_PE --arch $arch --encoders src+mt "${gru[@]}"
spawn train MT_PE --arch $arch --encoders mt "${gru[@]}"
spawn train SRC_PE --arch $arch --encoders src "${gru[@]}"
spawn train ape_edit --arch ape_edit --criterion ape_edit "${edit[@]}"
finish
[ "${NODE_RANK:-0}" = 0 ] || exit 0

types=(SRC_PE MT_PE MT+SRC_PE MT+SRC_PE_TSL)
for name in "${types[@]}" ape_edit; do spawn decode "$name"; done
finish

# Ens8: the two best checkpoints of each type.
members=$(for name in "${types[@]}"; do printf '%s\n' "$name"/checkpoint.best_* "$name"/checkpoint_last.pt | sed -n 1,2p; done | paste -sd:)
python "$here/tune_ensemble.py" Ens8 --ref "$data/dev.pe" --models 8 --cycles $cycles --shards "$jobs" -- \
  "${generate[@]}" --path "$members" --beam $nbest --nbest $nbest --batch-size $((400 / nbest))

echo "total= 1" >best.weights
for name in "${types[@]}" ape_edit Ens8; do
  spawn rerank apply "$name.nbest" --no-mt --weights best.weights -o "$name.txt"
done
spawn once lm python -m fairseq_ape.rerank lm "$data/train.pe" --order $order -o lm.npz
spawn once osm python -m fairseq_ape.rerank osm --mt "$data/train.mt" --ref "$data/train.pe" --order $order -o osm.npz
finish
reranked() { spawn once "$1" tune "$2.nbest" --cross-validate "$1.txt" -o "$1.weights" "${@:3}"; }
reranked Ens8+Re-rank-A Ens8 --features A
reranked Ens8+Re-rank-AB Ens8 --features AB --lm lm.npz --osm osm.npz
reranked Contrastive-A MT+SRC_PE --features A
finish

python "$here/table.py" "$data/dev" {SRC_PE,MT_PE,MT+SRC_PE,MT+SRC_PE_TSL,Ens8,Ens8+Re-rank-A,Ens8+Re-rank-AB,Contrastive-A,ape_edit}.txt
echo
echo "Ens8's weights and every choice of checkpoint are tuned on dev. The rerankers' weights are cross-validated."
