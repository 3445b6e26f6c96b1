"""A Hugging Face sequence-to-sequence model as a judge of hypotheses. It brings knowledge of the language."""

import dataclasses
import json
import shutil
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import torch
from torch import Tensor, nn
from torch.nn import functional

from fairseq_ape.editor.pretrained.shortlist import Shortlist, output_layer
from fairseq_ape.errors import InputError, import_extra
from fairseq_ape.nn.inputs import pad
from fairseq_ape.nn.kernels.activations import log_softmax
from fairseq_ape.nn.kernels.linear import linear
from fairseq_ape.search.forced import first_with_prefix
from fairseq_ape.text.model_languages import target_prefix
from fairseq_ape.text.punctuation import attach, detach
from fairseq_ape.text.spacing import plain

IGNORED = -100  # transformers' padding of labels.
MAX_TOKENS = 512
_SETTINGS_FILE = "reading.json"


def load_pretrained(name: str | Path, local: bool = False) -> tuple[Any, Any]:
    """A model and its tokeniser. Code that comes with them is never run."""
    transformers = import_extra("transformers", "pretrained")
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    options = {"trust_remote_code": False, "local_files_only": local}
    try:
        # Naming the attention also keeps a configuration from asking for a kernel from the hub.
        model = transformers.AutoModelForSeq2SeqLM.from_pretrained(
            name, attn_implementation="eager", dtype=torch.float32, use_safetensors=local or None, **options
        )
        return model, transformers.AutoTokenizer.from_pretrained(name, **options)
    except Exception as error:  # The hub, safetensors and pickle have no class of errors in common.
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"{name}: cannot load it as a sequence-to-sequence model: {cause}") from error


@dataclass(frozen=True)
class ScorerSettings:
    """What the model is shown, and the tokens that its softmax covers in scoring: by default, all."""

    prompt: str = ""
    with_mt: bool = False
    detokenize: bool = False  # Whether the user's text is tokenised, and the model must see it as typed.
    shortlist: Sequence[int] | None = None
    # Whether the MT is tokenised apart, as a target. Scorers of format 1 learnt it as a source's second half.
    mt_as_target: bool = False


class _Pass(threading.local):
    """What the layers of the model need to know, and tell, of the pass that this thread is making."""

    distinct: Tensor | None = None  # The places in [N T] that follow distinct prefixes.
    rows: Tensor  # [N, T]: which of those each place equals.
    states: Tensor  # [N, T, size]: the output layer's input.


class Scorer:
    """Each sentence has a pass of its own, so that its scores do not depend on other sentences."""

    def __init__(self, model: Any, tokenizer: Any, settings: ScorerSettings) -> None:
        self.model = model.eval()
        self.tokenizer = tokenizer
        self.settings = settings
        self._pass = _Pass()
        for module in model.modules():
            if type(module) is nn.Linear:
                module.forward = partial(self._linear, module)  # type: ignore[method-assign]
        self.max_tokens = min(MAX_TOKENS, tokenizer.model_max_length)
        self._tokenizing = threading.Lock()
        self._head = model.get_output_embeddings()
        self._head.forward = self._keep_states

    @classmethod
    def load(cls, folder: Path) -> Scorer:
        settings = ScorerSettings(**json.loads((folder / _SETTINGS_FILE).read_bytes()))
        return cls(*load_pretrained(folder, local=True), settings)

    def save(self, folder: Path) -> None:
        """Write the model in bfloat16, at half the size. That rounds far less than scoring in int8 does."""
        halves: dict[int, Tensor] = {}  # Tied weights must stay one tensor.
        weights = {
            name: halves.setdefault(weight.data_ptr(), weight.bfloat16())
            for name, weight in self.model.state_dict().items()
        }
        try:
            self.model.save_pretrained(folder, state_dict=weights)
        except safetensors.SafetensorError as error:
            raise InputError(f"{folder}: cannot be written: {error}") from None
        self.tokenizer.save_pretrained(folder)
        (folder / _SETTINGS_FILE).write_text(json.dumps(dataclasses.asdict(self.settings)), encoding="utf-8")
        for file in folder.glob("*.safetensors"):  # They are made readable by their owner alone.
            shutil.copymode(folder / _SETTINGS_FILE, file)

    def encode(self, sources: Sequence[str], mts: Sequence[str]) -> list[list[int]]:
        """The encoder's tokens for each (source, MT) pair."""
        prompted = [self.settings.prompt + source for source in self._natural(sources)]
        if not self.settings.with_mt:
            return self._tokens(text=prompted)
        if not self.settings.mt_as_target:
            return self._tokens(text=prompted, text_pair=self._natural(mts))
        # An encoder cannot read the tokens of a vocabulary that only the decoder has.
        side = "text" if getattr(self.tokenizer, "separate_vocabs", False) else "text_target"
        pairs = zip(self._tokens(text=prompted), self._tokens(**{side: self._natural(mts)}), strict=True)
        return [_join(source, mt, self.max_tokens) for source, mt in pairs]

    def encode_targets(self, texts: Sequence[str]) -> list[list[int]]:
        return self._tokens(text_target=self._natural(texts))

    def decode(self, rows: Sequence[Sequence[int]]) -> list[str]:
        """The text of each row of target tokens. Of the special ones, only that for unknown letters shows."""
        with self._tokenizing:
            size = len(getattr(self.tokenizer, "target_encoder", self.tokenizer))  # Marian may have two.
            silent = set(self.tokenizer.all_special_ids)
            silent.discard(self.tokenizer.unk_token_id)
            spoken = ([token for token in row if token < size and token not in silent] for row in rows)
            texts = [plain(self.tokenizer.decode(row, clean_up_tokenization_spaces=False)) for row in spoken]
        return list(map(detach, texts)) if self.settings.detokenize else texts

    @torch.inference_mode()
    def read(self, source: str, mt: str) -> Any:
        """The encoder's output, which all of a segment's hypotheses share."""
        return self.model.get_encoder()(input_ids=pad(self.encode([source], [mt])).to(self.model.device))

    @torch.inference_mode()
    def score(self, encoded: Any, texts: Sequence[str]) -> np.ndarray:
        """The log-probability of each text, given what `read` returned."""
        device = self.model.device
        targets = self.encode_targets(texts)
        labels = pad(targets, IGNORED)
        lengths = np.array(list(map(len, targets)))
        encoded = type(encoded)(last_hidden_state=encoded.last_hidden_state.expand(len(texts), -1, -1))
        leaders = first_with_prefix(labels.numpy(), lengths, np.zeros_like(lengths))
        places = torch.from_numpy((leaders * labels.size(1) + np.arange(labels.size(1))).clip(0))
        self._pass.distinct, self._pass.rows = places.to(device).unique(return_inverse=True)
        try:
            return self.log_probs(labels.to(device), encoder_outputs=encoded).sum(1).cpu().numpy()
        finally:
            self._pass.distinct = None

    def log_probs(self, labels: Tensor, **inputs: Any) -> Tensor:
        """The log-probability of each of `labels` [N, T], and zero where they are `IGNORED`."""
        self.model(decoder_input_ids=self.decoder_inputs(labels), use_cache=False, **inputs)
        states = self._pass.states.flatten(0, 1)
        rows = torch.arange(labels.numel()).view_as(labels)
        if self._pass.distinct is not None:
            states = states[self._pass.distinct]
            rows = self._pass.rows
        return self._shortlist.log_probs(states, rows.to(labels), labels.clamp(min=0)) * (labels != IGNORED)

    def next_log_probs(self) -> Tensor:
        """The next token's log-probabilities [N, V], after the model's latest pass in this thread."""
        return log_softmax(linear(self._pass.states[:, -1], *self._output_layer))

    def decoder_inputs(self, labels: Tensor) -> Tensor:
        """The token before each of `labels` [N, T]."""
        if prepare := getattr(self.model, "prepare_decoder_input_ids_from_labels", None):
            return prepare(labels=labels)
        config = self.model.config
        tokens = labels.masked_fill(labels == IGNORED, config.pad_token_id)
        return functional.pad(tokens, (1, -1), value=config.decoder_start_token_id)

    def decoder_start(self) -> Tensor:
        """The tokens [T] that the decoder reads before it writes: its start, and any target language."""
        with self._tokenizing:
            language = self.tokenizer.convert_tokens_to_ids(target_prefix(self.tokenizer))
        [empty] = self.encode_targets([""])
        forced = empty[0] in language  # mBART-25 has the language last, and uses it as the start.
        return self.decoder_inputs(torch.tensor([empty]))[0, : 1 + forced]

    @cached_property
    def _output_layer(self) -> tuple[Tensor, Tensor]:
        return output_layer(self.model)

    @cached_property
    def _shortlist(self) -> Shortlist:
        return Shortlist(*self._output_layer, self.settings.shortlist or range(self._head.out_features))

    def _natural(self, texts: Sequence[str]) -> list[str]:
        return list(map(attach, texts) if self.settings.detokenize else texts)

    def _tokens(self, **texts: Any) -> list[list[int]]:
        with self._tokenizing:  # A tokeniser switches between its source and target settings.
            encoded = self.tokenizer(
                **texts, truncation=True, max_length=self.max_tokens, split_special_tokens=True
            )
        return encoded.input_ids

    def _keep_states(self, states: Tensor) -> Tensor:
        """Stands in for the output layer, of which only some places and rows are needed."""
        self._pass.states = states
        return states.new_zeros(len(states), 0, self._head.out_features)

    def _linear(self, layer: nn.Linear, inputs: Tensor) -> Tensor:
        """Apply `layer` once to each distinct state. A decoder's states are equal after equal prefixes."""
        apply = partial(linear, weight=layer.weight, bias=layer.bias)
        distinct = self._pass.distinct
        if distinct is None or len(inputs) == 1 or inputs.dim() != 3:
            return apply(inputs)
        if not inputs.stride(0):  # The encoder's states, which all hypotheses share.
            return apply(inputs[0]).expand(len(inputs), -1, -1)
        if inputs.shape[:2] != self._pass.rows.shape:
            return apply(inputs)
        return functional.embedding(self._pass.rows, apply(inputs.flatten(0, 1).index_select(0, distinct)))


def _join(source: list[int], mt: list[int], limit: int) -> list[int]:
    """Both rows in at most `limit` tokens. The longer is cut first, and each keeps its end symbol."""
    source = _shorten(source, max(limit // 2, limit - len(mt)))
    return source + _shorten(mt, limit - len(source))


def _shorten(tokens: list[int], limit: int) -> list[int]:
    return tokens[:-1][: limit - 1] + tokens[-1:]
