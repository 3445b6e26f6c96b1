"""The code for GPUs, on a simulated one. `make gpu-check` runs it on a real one."""

import copy
from weakref import WeakSet

import numpy as np
import pytest
import torch
import transformers
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

from fairseq_ape.editor.pretrained.scorer import Scorer, ScorerSettings
from fairseq_ape.editor.pretrained.writing import write
from fairseq_ape.nn.inputs import join, pad
from fairseq_ape.nn.kernels import linear
from fairseq_ape.nn.noise import collect_errors, vary_batch
from fairseq_ape.nn.stored import build_network
from fairseq_ape.nn.vocabulary import EOS
from fairseq_ape.search.beam import BeamSearch
from fairseq_ape.search.ensemble import Ensemble
from fairseq_ape.search.forced import force

GPU = torch.device("cuda", 0)
GRU = {"embed_dim": 8, "encoder_dim": 6, "decoder_dim": 10, "attention_dim": 4}
NETWORKS = {
    "edit": ("ape_edit", {"embed_dim": 8, "hidden_dim": 12}),
    "src": ("ape_gru", GRU | {"encoders": "src"}),
    "mt": ("ape_gru", GRU | {"encoders": "mt", "untied_embeddings": True}),
    "tsl": ("ape_gru", GRU | {"criterion": "tsl"}),
}
MTS = [[310, 311, 310, 312], [311]]
JOINED = pad([join([300, 301, 302], MTS[0]), join([305], MTS[1])])
TARGETS = [[310, 320, 312, EOS], [305, 311, EOS]]


class SecondDevice(TorchFunctionMode):
    """Tracks which tensors would be on a GPU, and refuses what CUDA refuses. The CPU does the work."""

    def __init__(self):
        super().__init__()
        self.storages = WeakSet()

    def holds(self, tensor):
        return tensor.untyped_storage() in self.storages

    def take(self, result):
        self.storages.update(tensor.untyped_storage() for tensor in tensors_in(result))
        return result

    def move(self, tensor, *args, **kwargs):
        like = next(iter(tensors_in(args)), None)
        if like is not None:
            args = GPU if self.holds(like) else "cpu", like.dtype
        device, dtype, *_ = torch._C._nn._parse_to(*args, **kwargs)
        to_gpu = self.holds(tensor) if device is None else device.type == GPU.type
        moved = tensor.to(dtype or tensor.dtype, copy=to_gpu != self.holds(tensor))
        return self.take(moved) if to_gpu else moved

    def __torch_function__(self, function, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        if function is Tensor.to:
            return self.move(*args, **kwargs)
        if function is Tensor.cpu:
            return self.move(args[0], "cpu")
        if function is Tensor.view_as:  # It takes only the other's shape.
            return function(*args)
        if kwargs.get("device") == GPU:
            return self.take(function(*args, **kwargs | {"device": "cpu"}))
        operands = tensors_in((args, kwargs))
        if not any(map(self.holds, operands)):
            return function(*args, **kwargs)

        if function == Tensor.device.__get__:
            return GPU
        if function == Tensor.is_cpu.__get__:
            return False
        if function in (Tensor.numpy, Tensor.__array__) and not kwargs.get("force"):
            raise TypeError("a tensor on the GPU cannot be converted to numpy")
        if function in (Tensor.__getitem__, Tensor.__setitem__):  # Indices may stay on the CPU.
            operands = [args[0], *tensors_in(args[2:])]
        moves_weight = function in (torch._has_compatible_shallow_copy_type, Tensor.data.__set__)
        if not moves_weight and any(tensor.dim() and not self.holds(tensor) for tensor in operands):
            raise RuntimeError(f"{function.__name__} got tensors on two devices")
        return self.take(function(*args, **kwargs))


def tensors_in(values):
    return [value for value in tree_leaves(values) if isinstance(value, Tensor)]


@pytest.fixture(autouse=True)
def float32(monkeypatch):
    monkeypatch.setattr(linear, "INT8", False)


def new_network(name, vocabulary):
    torch.manual_seed(0)
    return build_network(*NETWORKS[name], vocabulary)


def on_both_devices(work):
    on_cpu = work("cpu")
    with SecondDevice():
        return on_cpu, work(GPU)


def test_the_simulation_refuses_mixed_operands_and_numpy():
    with SecondDevice():
        here = torch.ones(2)
        there = (here.to(GPU) + torch.arange(2, device=GPU))[torch.tensor([1, 0])]
        assert (here.device.type, there.device.type) == ("cpu", "cuda")
        assert there.cpu().numpy().tolist() == there.numpy(force=True).tolist() == [2, 1]
        with pytest.raises(RuntimeError, match="two devices"):
            torch.cat((here, there))
        with pytest.raises(RuntimeError, match="two devices"):
            here[there.long() - 1]
        with pytest.raises(TypeError, match="numpy"):
            there.numpy()
        with pytest.raises(TypeError, match="numpy"):
            np.asarray(there)


@pytest.mark.parametrize("name", NETWORKS)
def test_training_gives_the_cpus_gradients(vocabulary, name):
    pairs = [(np.array(mt), np.array(target[:-1])) for mt, target in zip(MTS, TARGETS, strict=True)]
    errors = collect_errors(pairs, len(vocabulary))

    def gradients(device):
        network = new_network(name, vocabulary).to(device)
        target = pad(TARGETS).to(device)
        outputs = network(vary_batch(JOINED.to(device), target, errors, 1.0), target)
        sum(output.square().mean() for output in outputs).backward()
        return [weight.grad.cpu() for weight in network.parameters()]

    torch.testing.assert_close(*on_both_devices(gradients), atol=1e-3, rtol=1e-3)


@pytest.mark.parametrize("names", [["edit"], ["tsl"], list(NETWORKS)])
def test_search_and_forced_scoring_give_the_cpus_results(vocabulary, names):
    def decode(device):
        ensemble = Ensemble.reading(
            [new_network(name, vocabulary).to(device).eval() for name in names], JOINED
        )
        first, second = BeamSearch([1 / len(names)] * len(names), beam=3)(ensemble, [2, 1])
        return [*first, *second, *force(ensemble, TARGETS)]

    for on_cpu, on_gpu in zip(*on_both_devices(decode), strict=True):
        assert on_gpu.tokens.tolist() == on_cpu.tokens.tolist()
        np.testing.assert_allclose(on_gpu.log_probs, on_cpu.log_probs, atol=1e-3)


def test_a_pretrained_model_scores_and_writes_as_on_the_cpu():
    tokenizer = transformers.ByT5Tokenizer(extra_ids=0)
    sizes = {
        "d_model": 8,
        "d_kv": 4,
        "d_ff": 8,
        "num_layers": 1,
        "num_heads": 2,
        "vocab_size": len(tokenizer),
    }
    torch.manual_seed(0)
    model = transformers.T5ForConditionalGeneration(transformers.T5Config(decoder_start_token_id=0, **sizes))
    settings = ScorerSettings(with_mt=True, shortlist=range(100, 120))

    def judge(device):
        scorer = Scorer(copy.deepcopy(model).to(device), tokenizer, settings)
        encoded = scorer.read("Open", "Auf")
        return scorer.score(encoded, ["Auf", "Aus"]), write(scorer, [("Open", "Auf")], [encoded])

    (cpu_scores, cpu_texts), (gpu_scores, gpu_texts) = on_both_devices(judge)
    np.testing.assert_allclose(gpu_scores, cpu_scores, atol=1e-3)
    assert gpu_texts == cpu_texts
    assert len(gpu_texts[0]) == 4
