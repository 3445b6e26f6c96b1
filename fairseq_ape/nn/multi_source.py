"""`ape_gru`: the network of sections 2 and 3 of the APE paper, with the task-specific loss of section 4.4."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from fairseq_ape.errors import InputError
from fairseq_ape.nn.distribution import Distribution
from fairseq_ape.nn.dropout import SequenceDropout, masked
from fairseq_ape.nn.encoder import Encoders
from fairseq_ape.nn.inputs import split
from fairseq_ape.nn.kernels.activations import log_softmax
from fairseq_ape.nn.kernels.additive import additive_scores
from fairseq_ape.nn.kernels.attention import attend, rows_of
from fairseq_ape.nn.kernels.gru import GRU, Cell
from fairseq_ape.nn.kernels.linear import Linear, linear
from fairseq_ape.nn.network import NEVER, Network
from fairseq_ape.nn.vocabulary import PAD, Vocabulary

INPUTS = {"src": slice(0, 1), "mt": slice(1, 2), "src+mt": slice(0, 2)}
# Untied, there is a table of embeddings for each encoder, and then these two.
_TARGET_TABLE = -2
_OUTPUT_TABLE = -1


@dataclass
class MultiSourceSettings:
    encoders: str = field(default="src+mt", metadata={"help": "the inputs to read: src, mt or src+mt"})
    embed_dim: int = field(default=128, metadata={"help": "size of the token embeddings"})
    encoder_dim: int = field(default=128, metadata={"help": "size of each direction of an encoder"})
    decoder_dim: int = field(default=256, metadata={"help": "size of the decoder state"})
    attention_dim: int = field(default=64, metadata={"help": "size of the attention's hidden layer"})
    untied_embeddings: bool = field(
        default=False, metadata={"help": "separate embeddings for each input, the target and the output"}
    )
    source_dropout: float = field(default=0.1, metadata={"help": "share of input tokens dropped"})
    target_dropout: float = field(default=0.1, metadata={"help": "share of previous target tokens dropped"})
    embedding_dropout: float = field(default=0.2, metadata={"help": "dropout on embeddings"})
    hidden_dropout: float = field(default=0.2, metadata={"help": "dropout on encoder and decoder states"})
    context_dropout: float = field(default=0.2, metadata={"help": "dropout in attention and on the context"})
    # The task-specific loss changes the distribution, so the network must know of it in decoding too.
    criterion: str = "cross_entropy"


class MultiSourceEncoderOutput(NamedTuple):
    """E is the number of encoders. The MT, if read, comes last."""

    annotations: Tensor  # [B, E, L, 2 encoder]
    keys: Tensor  # [B, E, L, attention]
    padding: Tensor  # [B, E, L]: 0, or NEVER on padding
    mt: Tensor  # [B, L]


class MultiSourceState(NamedTuple):
    sentence: Tensor  # [N]
    hidden: Tensor  # [N, 1, decoder]


class MultiSourceNetwork(Network):
    def __init__(self, settings: MultiSourceSettings, vocabulary: Vocabulary) -> None:
        super().__init__()
        if settings.encoders not in INPUTS:
            raise InputError(f"--encoders must be one of {', '.join(INPUTS)}, not {settings.encoders}")
        if settings.criterion == "tsl" and settings.encoders == "src":
            raise InputError("--criterion tsl rewards the words of the MT: use --encoders mt or src+mt")
        self.settings = settings
        count = len(settings.encoders.split("+"))
        embed = settings.embed_dim
        context = 2 * settings.encoder_dim
        hidden = settings.decoder_dim
        attention = settings.attention_dim
        tables = count + 2 if settings.untied_embeddings else 1
        self.embeddings = nn.ParameterList(
            torch.randn(len(vocabulary), embed) / embed**0.5 for _ in range(tables)
        )
        self.embedding_dropout = SequenceDropout(settings.embedding_dropout)
        self.hidden_dropout = SequenceDropout(settings.hidden_dropout)
        self.context_dropout = SequenceDropout(settings.context_dropout)
        self.encoders = Encoders(count, embed, settings.encoder_dim, settings.hidden_dropout)
        self.initial = Linear(count * context, hidden)
        self.grus: Any = nn.ModuleList(
            GRU(size, hidden, 1, settings.hidden_dropout) for size in (embed, context)
        )
        self.keys = nn.ModuleList(Linear(context, attention, bias=False) for _ in range(count))
        self.queries = Linear(hidden, count * attention)
        self.energy = nn.Parameter(torch.randn(count, 1, 1, attention) / attention**0.5)
        self.merger = Linear(count * context, context) if count > 1 else nn.Identity()
        self.readout = Linear(embed + hidden + context, embed)
        self.output_bias = nn.Parameter(torch.zeros(len(vocabulary)))

    def encode(self, joined: Tensor) -> MultiSourceEncoderOutput:
        tokens = split(joined)[:, INPUTS[self.settings.encoders]]
        present = tokens != PAD
        embedded = [
            self._embed(row, at, self.settings.source_dropout) for at, row in enumerate(tokens.unbind(1))
        ]
        annotations = self.encoders(torch.stack(embedded, 1), present)
        # Section 3: attention sees the states of both encoders through one shared mask.
        dropped = masked(annotations, self.context_dropout.mask(annotations[:, :1, :1]))
        keys = torch.stack(
            [project(states) for project, states in zip(self.keys, dropped.unbind(1), strict=True)], 1
        )
        if keys.is_cpu:  # The compiled attention reads float32.
            keys = keys.float()
        padding = torch.where(present, 0.0, NEVER)
        return MultiSourceEncoderOutput(annotations, keys, padding, tokens[:, -1])

    def start(self, encoded: MultiSourceEncoderOutput) -> MultiSourceState:
        mean = _contexts(encoded, encoded.padding, None)
        return MultiSourceState(torch.arange(len(mean), device=mean.device), self.initial(mean).tanh())

    def step(
        self, encoded: MultiSourceEncoderOutput, state: MultiSourceState, previous: Tensor
    ) -> tuple[Distribution, MultiSourceState]:
        sentence, hidden = state
        embedded = self._embed(previous.unsqueeze(1), _TARGET_TABLE, self.settings.target_dropout)
        cells = [gru.cell(hidden) for gru in self.grus]
        projected = cells[0].project(embedded)
        hidden, context, energies = self._advance(encoded, cells, hidden, projected, sentence)
        logits = self._logits(rows_of(encoded.mt, sentence), embedded, hidden, context, energies)
        return Distribution.of(log_softmax(logits[:, 0].float())), MultiSourceState(sentence, hidden)

    def forward(self, joined: Tensor, previous: Tensor) -> Tensor:
        """The logits [B, T, V] after each of the tokens `previous` [B, T]."""
        encoded = self.encode(joined)
        embedded = self._embed(previous, _TARGET_TABLE, self.settings.target_dropout)
        hidden = self.start(encoded).hidden
        cells = [gru.cell(hidden) for gru in self.grus]
        mask = self.context_dropout.mask(encoded.annotations[:, 0, :1])
        steps = []
        for projected in cells[0].project(embedded).split(1, 1):
            steps.append(self._advance(encoded, cells, hidden, projected, None, mask))
            hidden = steps[-1][0]
        hidden, context, energies = (torch.cat(parts, 1) for parts in zip(*steps, strict=True))
        return self._logits(encoded.mt, embedded, self.hidden_dropout(hidden), context, energies)

    def _embed(self, tokens: Tensor, table: int, word_dropout: float) -> Tensor:
        embedded = functional.embedding(tokens, self.embeddings[table % len(self.embeddings)])
        scale = torch.full_like(embedded[..., :1], self.settings.embed_dim**0.5)
        return self.embedding_dropout(embedded * functional.dropout(scale, word_dropout, self.training))

    def _advance(
        self,
        encoded: MultiSourceEncoderOutput,
        cells: list[Cell],
        hidden: Tensor,
        projected: Tensor,
        sentence: Tensor | None,
        context_mask: Tensor | None = None,
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The conditional GRU. Returns its state, the merged context and the MT's attention scores."""
        between = cells[0].step(projected, hidden)  # Equation 4
        queries = self.queries(between).view(len(between), len(self.keys), -1)
        padding = rows_of(encoded.padding, sentence)
        energy = self.energy.flatten(1)
        energies = additive_scores(queries, encoded.keys, energy, padding, sentence)  # Equation 8
        context = masked(self.merger(_contexts(encoded, energies, sentence)), context_mask)  # Equation 12
        hidden = cells[1].step(cells[1].project(context), between)  # Equation 5
        return hidden, context, energies[:, -1:]

    def _logits(
        self, mt: Tensor, embedded: Tensor, hidden: Tensor, context: Tensor, energies: Tensor
    ) -> Tensor:
        """The logits [N, T, V]. `energies` [N, T, L] are the attention scores of `mt` [N, L]."""
        gathered = torch.cat((embedded.to(hidden.dtype), hidden, context), 2)
        readout = self.readout(gathered).tanh()  # Equation 13
        logits = linear(readout, self.embeddings[_OUTPUT_TABLE], self.output_bias)
        if self.settings.criterion != "tsl":
            return logits
        # Equation 14, as its prose has it: a word's attention scores are added to its own before the softmax.
        words = mt.unsqueeze(1).expand_as(energies)
        return logits.scatter_add(2, words, energies.masked_fill(words == PAD, 0).to(logits.dtype))


def _contexts(encoded: MultiSourceEncoderOutput, energies: Tensor, sentence: Tensor | None) -> Tensor:
    """Equations 7 and 6, for each encoder's `energies` [N, E, L]. The contexts lie side by side."""
    count, encoders, length = energies.shape
    if sentence is not None:  # To `attend`, each encoder's annotations are a sentence of their own.
        encoder = torch.arange(encoders, device=sentence.device)
        sentence = (encoders * sentence.unsqueeze(1) + encoder).flatten()
    _, contexts = attend(energies.view(-1, 1, length), encoded.annotations.flatten(0, 1), sentence)
    return contexts.view(count, 1, -1)
