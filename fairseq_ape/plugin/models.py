"""`--arch ape_edit`, `ape_gru` and `ape_gru_wmt17`: our networks as fairseq models."""

from dataclasses import dataclass
from typing import Any

import torch
from fairseq.dataclass import FairseqDataclass
from fairseq.models import BaseFairseqModel, FairseqEncoder, FairseqIncrementalDecoder, register_model
from omegaconf import II
from torch import Tensor

from fairseq_ape.errors import InputError
from fairseq_ape.nn.edit import EditSettings
from fairseq_ape.nn.multi_source import MultiSourceSettings
from fairseq_ape.nn.network import Network, take
from fairseq_ape.nn.stored import build_network, stamp, stamped_vocabulary


class _Encoder(FairseqEncoder):
    """With `_Decoder`, lets fairseq's own generator drive a network: each hypothesis is a sentence to it."""

    def __init__(self, network: Network) -> None:
        super().__init__(None)
        self.encode = network.encode

    def forward(self, src_tokens: Tensor, **unused: Any) -> Any:
        return self.encode(src_tokens)

    def reorder_encoder_out(self, encoder_out: Any, new_order: Tensor) -> Any:
        return take(encoder_out, new_order)


class _Decoder(FairseqIncrementalDecoder):
    def __init__(self, network: Network) -> None:
        super().__init__(None)
        self.start, self.step = network.start, network.step

    def forward(
        self, tokens: Tensor, encoder_out: Any, incremental_state: dict[str, Any]
    ) -> tuple[Tensor, None]:
        state = incremental_state.get("state") or self.start(encoder_out)
        state = state._replace(sentence=torch.arange(len(tokens), device=tokens.device))
        distribution, incremental_state["state"] = self.step(encoder_out, state, tokens[:, -1])
        return distribution.dense().unsqueeze(1), None

    def reorder_incremental_state(self, incremental_state: dict[str, Any], new_order: Tensor) -> None:
        incremental_state["state"] = take(incremental_state["state"], new_order)


class ApeModel(BaseFairseqModel):
    architecture: str

    def __init__(self, network: Network, task: Any) -> None:
        super().__init__()
        self.network = network
        self.encoder = _Encoder(network)
        self.decoder = _Decoder(network)
        for name, tensor in stamp(task.vocabulary).items():
            self.register_buffer(name, tensor)

    @classmethod
    def build_model(cls, cfg: Any, task: Any) -> ApeModel:
        options = {name: getattr(cfg, name) for name in getattr(cls, "__dataclass").__dataclass_fields__}
        return cls(build_network(cls.architecture, options, task.vocabulary), task)

    def upgrade_state_dict(self, state_dict: dict[str, Tensor]) -> None:
        """Refuse weights of another vocabulary. fairseq calls this before it loads any checkpoint."""
        if stamped_vocabulary(state_dict).pieces() != stamped_vocabulary(self.state_dict()).pieces():
            raise InputError(
                "a checkpoint was trained with another vocabulary than the data folder's. "
                "Models that work together need one vocabulary: see `fairseq-ape prepare --vocabulary`"
            )
        state_dict["vocabulary"] = self.vocabulary

    def max_decoder_positions(self) -> int:
        return self.decoder.max_positions()


@dataclass
class EditConfig(EditSettings, FairseqDataclass):
    pass


@register_model("ape_edit", dataclass=EditConfig)
class EditModel(ApeModel):
    architecture = "ape_edit"

    def forward(
        self, src_tokens: Tensor, target: Tensor | None = None, **unused: Any
    ) -> tuple[Tensor, Tensor]:
        if target is None:
            raise InputError("--arch ape_edit learns edit actions: train it with --criterion ape_edit")
        return self.network(src_tokens, target)


@dataclass
class GruConfig(MultiSourceSettings, FairseqDataclass):
    criterion: str = II("criterion._name")


@register_model("ape_gru", dataclass=GruConfig)
class GruModel(ApeModel):
    architecture = "ape_gru"

    def forward(self, src_tokens: Tensor, prev_output_tokens: Tensor, **unused: Any) -> tuple[Tensor, None]:
        return self.network(src_tokens, prev_output_tokens), None


@dataclass
class Wmt17Config(GruConfig):
    """Section 4.3 of the APE paper. The attention's size and the untied embeddings are those of Nematus."""

    embed_dim: int = 1024
    encoder_dim: int = 1024
    decoder_dim: int = 1024
    attention_dim: int = 2048
    untied_embeddings: bool = True


@register_model("ape_gru_wmt17", dataclass=Wmt17Config)
class Wmt17Model(GruModel):
    pass
