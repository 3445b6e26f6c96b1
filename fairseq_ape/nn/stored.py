"""Networks as they are stored: an architecture's name, settings, weights and a format version."""

import dataclasses
import pickle
from argparse import Namespace
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from fairseq_ape.errors import InputError
from fairseq_ape.nn.edit import EditNetwork, EditSettings
from fairseq_ape.nn.multi_source import MultiSourceNetwork, MultiSourceSettings
from fairseq_ape.nn.network import Network
from fairseq_ape.nn.vocabulary import Vocabulary

CHECKPOINT_FORMAT = 1
ARCHITECTURES: dict[str, tuple[Any, Any]] = {
    "ape_edit": (EditNetwork, EditSettings),
    "ape_gru": (MultiSourceNetwork, MultiSourceSettings),
    "ape_gru_wmt17": (MultiSourceNetwork, MultiSourceSettings),
}

# fairseq stores its options in this one harmless class. Everything else stays under torch's safe loading.
torch.serialization.add_safe_globals([Namespace])


def build_network(architecture: str, options: Mapping[str, Any], vocabulary: Vocabulary) -> Network:
    network, settings = ARCHITECTURES[architecture]
    names = {field.name for field in dataclasses.fields(settings)}
    return network(settings(**{name: options[name] for name in names if name in options}), vocabulary)


def stamp(vocabulary: Vocabulary) -> dict[str, Tensor]:
    """What a checkpoint holds beside its weights. As 16-bit integers it survives checkpoint averaging."""
    pieces = np.frombuffer(vocabulary.model, np.uint8).astype(np.int16)
    return {"format": torch.tensor(CHECKPOINT_FORMAT), "vocabulary": torch.from_numpy(pieces)}


def stamped_vocabulary(weights: Mapping[str, Tensor]) -> Vocabulary:
    if "format" not in weights:
        raise InputError("this is not a checkpoint of ape_edit or ape_gru")
    if weights["format"] > CHECKPOINT_FORMAT:
        raise InputError(
            f"the checkpoint has format {int(weights['format'])}: upgrade fairseq_ape to read it"
        )
    return Vocabulary(weights["vocabulary"].byte().cpu().numpy().tobytes())


@dataclasses.dataclass(frozen=True)
class Checkpoint:
    architecture: str
    network: Network
    vocabulary: Vocabulary


def load_checkpoint(path: str | Path) -> Checkpoint:
    """Read one of `fairseq-train`'s checkpoints, without fairseq or the data folder."""
    try:
        state = torch.load(path, map_location="cpu", weights_only=True)
        weights = state["model"]
        options = state["cfg"]["model"]
        vocabulary = stamped_vocabulary(weights)
        network = build_network(options["_name"], options, vocabulary)
        network.load_state_dict({name: weights[f"network.{name}"] for name in network.state_dict()})
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (pickle.UnpicklingError, EOFError, RuntimeError, LookupError, TypeError) as error:
        raise InputError(
            f"{path}: damaged, or not a checkpoint of plain weights. Nothing in it was run"
        ) from error
    return Checkpoint(options["_name"], network.eval(), vocabulary)
