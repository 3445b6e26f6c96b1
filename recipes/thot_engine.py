"""Thot, a phrase-based engine, for `--engine command:`. It needs: pip install 'sil-machine[thot]==1.9.3'

python recipes/thot_engine.py train FOLDER SRC TGT
python recipes/thot_engine.py translate FOLDER < SRC
"""

import sys
from pathlib import Path

from machine.corpora import TextFileTextCorpus
from machine.translation.thot import ThotSmtModel, ThotSmtModelTrainer, ThotSmtParameters


class UntunedTrainer(ThotSmtModelTrainer):
    def _tune_translation_model(self, *args):
        """Keep the stock weights: the simplex search decodes its tuning set hundreds of times."""


action, folder, *files = sys.argv[1:]
parameters = ThotSmtParameters(
    translation_model_filename_prefix=f"{folder}/tm/src_trg",
    language_model_filename_prefix=f"{folder}/lm/trg.lm",
    model_weights=[0, 0.5, 1, 1, 1, 1, 0, 1],
    model_w=10,
    model_a=7,
    decoder_breadth_first=False,
)
if action == "train":
    Path(folder).mkdir(parents=True, exist_ok=True)
    source, target = map(TextFileTextCorpus, files)
    with UntunedTrainer("fast_align", source.align_rows(target), parameters) as trainer:
        trainer.train()
        trainer.save()
else:
    with ThotSmtModel("fast_align", parameters) as model:
        for result in model.translate_batch([line.strip() for line in sys.stdin]):
            print(result.translation)
