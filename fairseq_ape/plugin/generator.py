"""Our search behind the interface of fairseq's generators."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from fairseq.dataclass.configs import GenerationConfig

from fairseq_ape.errors import InputError
from fairseq_ape.formats.nbest import Hypothesis, format_moses
from fairseq_ape.nn.vocabulary import EOS, PAD, Vocabulary
from fairseq_ape.search.beam import BeamSearch
from fairseq_ape.search.ensemble import Ensemble, Scored
from fairseq_ape.search.forced import force

_DEFAULTS = GenerationConfig()
_STOCK_OPTIONS = (
    "constraints diverse_beam_groups diversity_rate lm_path match_source_len no_repeat_ngram_size "
    "prefix_size sampling temperature unkpen"
)


def needs_stock_generator(options: Any) -> bool:
    """Whether the user asks for something that only fairseq's own generator does."""
    defaults = {name: getattr(_DEFAULTS, name) for name in _STOCK_OPTIONS.split()}
    return any(getattr(options, name, default) != default for name, default in defaults.items())


def parse_weights(text: str | None, models: int) -> list[float]:
    if text is None:
        return [1 / models] * models
    try:
        weights = [float(weight) for weight in text.split(",")]
    except ValueError:
        raise InputError(f"--ensemble-weights must be numbers with commas between, not {text}") from None
    if len(weights) != models:
        raise InputError(f"--ensemble-weights has {len(weights)} weights for {models} models")
    if not all(map(math.isfinite, weights)) or max(weights) <= 0:
        raise InputError(f"--ensemble-weights must be finite, and at least one above zero, not {text}")
    return weights


class EnsembleGenerator:
    eos = EOS

    def __init__(
        self,
        models: Sequence[Any],
        options: Any,
        vocabulary: Vocabulary,
        weights: str | None,
        nbest_file: str | None,
    ) -> None:
        self.options = options
        self.vocabulary = vocabulary
        self.networks = [model.network.eval() for model in models]
        # fairseq's default, 200 tokens whatever the input, would cut long sentences short.
        limit = options.max_len_a, options.max_len_b
        self.search = BeamSearch(
            parse_weights(weights, len(models)),
            options.beam,
            0.0 if options.unnormalized else options.lenpen,
            options.min_len,
            *(() if limit == (_DEFAULTS.max_len_a, _DEFAULTS.max_len_b) else limit),
        )
        self.nbest_file = Path(nbest_file) if nbest_file else None
        if self.nbest_file:
            self.nbest_file.write_bytes(b"")

    def generate(
        self, models: Sequence[Any], sample: dict[str, Any], **unused: Any
    ) -> list[list[dict[str, Any]]]:
        joined = sample["net_input"]["src_tokens"]
        ensemble = Ensemble.reading(self.networks, joined)
        if self.options.score_reference:
            references = [row[row != PAD].tolist() for row in sample["target"]]
            lists = [[found] for found in force(ensemble, references)]
        else:
            lists = self.search(ensemble, (joined != PAD).sum(1).tolist())
        if self.nbest_file:
            self._append(self.nbest_file, sample, lists)
        return [
            [self._for_fairseq(found) for found in hypotheses[: self.options.nbest]] for hypotheses in lists
        ]

    def _for_fairseq(self, found: Scored) -> dict[str, Any]:
        return {
            "tokens": torch.from_numpy(found.tokens),
            "score": self.search.total(found),
            "positional_scores": torch.from_numpy(found.log_probs @ self.search.weights),
            "attention": None,
            "alignment": [],
        }

    def _append(self, path: Path, sample: dict[str, Any], lists: list[list[Scored]]) -> None:
        if "id" not in sample:
            raise InputError(
                "--nbest-file needs fairseq-generate: fairseq-interactive does not number its input"
            )
        with path.open("a", encoding="utf-8", newline="\n") as stream:
            for sentence, hypotheses in zip(sample["id"].tolist(), lists, strict=True):
                for found in hypotheses[: self.options.nbest]:
                    scores = found.features(self.search.length_penalty)
                    text = self.vocabulary.decode(found.tokens.tolist())
                    entry = Hypothesis(text, scores, self.search.total(found))
                    print(format_moses(sentence, entry), file=stream)
