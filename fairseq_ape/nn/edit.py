"""`ape_edit`: a decoder that copies positions of the MT, in any order, and generates only what is missing."""

from dataclasses import dataclass, field
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from fairseq_ape.nn.alignment import GENERATED, align
from fairseq_ape.nn.cursor import PLACES, REACH, SPAN, advance, places
from fairseq_ape.nn.distribution import Distribution
from fairseq_ape.nn.dropout import SequenceDropout
from fairseq_ape.nn.edit_encoder import EditEncoder
from fairseq_ape.nn.embedding import SpeltEmbedding
from fairseq_ape.nn.inputs import split
from fairseq_ape.nn.kernels.activations import log_softmax
from fairseq_ape.nn.kernels.attention import attend, dot_scores, rows_of
from fairseq_ape.nn.kernels.compiled import run
from fairseq_ape.nn.kernels.gru import GRU
from fairseq_ape.nn.kernels.linear import Linear, linear
from fairseq_ape.nn.network import NEVER, Network
from fairseq_ape.nn.vocabulary import EOS, PAD, UNKNOWN, Vocabulary

# Below this probability of generating, decoding takes the output bias for the vocabulary softmax.
MIN_GENERATE_PROBABILITY = 0.01
# The last two actions. Those before them copy each position of the MT.
GENERATE = -2
POINT = -1


@dataclass
class EditSettings:
    embed_dim: int = field(default=128, metadata={"help": "size of the token embeddings"})
    hidden_dim: int = field(default=256, metadata={"help": "size of the encoder and decoder states"})
    dropout: float = field(default=0.2, metadata={"help": "dropout, with one mask a sequence"})
    word_dropout: float = field(default=0.15, metadata={"help": "share of input tokens hidden in training"})


class EditEncoderOutput(NamedTuple):
    tokens: Tensor  # [B, 2 L]: the source, then the MT
    first: Tensor  # [B, 2 L]: the first position that holds the same token
    padding: Tensor  # [B, 2, L]: 0, or NEVER on padding
    source: Tensor  # [B, L, hidden]
    mt: Tensor  # [B, L, hidden]


class EditState(NamedTuple):
    sentence: Tensor  # [N]
    hidden: Tensor  # [N, 1, hidden]
    ahead: Tensor  # [N, 1, 1]: the MT position just after the cursor
    copied: Tensor  # [N, 1, L]
    claims: Tensor  # [N, 2 L]: each position's probability at the last step, where it beat generating


class ActionScores(NamedTuple):
    actions: Tensor  # [N, Q, L + 2] log-probabilities: copy each MT position, generate, point into the source
    pointer: Tensor  # [N, Q, L]: which source position
    readout: Tensor  # [N, Q, hidden]


class EditNetwork(Network):
    def __init__(self, settings: EditSettings, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.settings = settings
        embed, hidden = settings.embed_dim, settings.hidden_dim
        self.embedding = SpeltEmbedding(vocabulary.pieces(), embed)
        # 0 and 1: an input token is in the other input or not. 2 and 3: an output token was copied or not.
        self.flags = nn.Parameter(0.3 * torch.randn(4, embed))
        self.dropout = SequenceDropout(settings.dropout)
        self.encoder = EditEncoder(embed, hidden, settings.dropout)
        self.gru = GRU(embed + hidden, hidden)
        self.mt_query = Linear(hidden, hidden + PLACES)
        self.source_query = Linear(2 * hidden, hidden)
        self.readout = Linear(4 * hidden, 2 * hidden)
        self.action_query = Linear(hidden, hidden + PLACES + 2)
        self.output = Linear(hidden, embed)
        self.output_bias = nn.Parameter(torch.zeros(len(vocabulary)))
        with torch.no_grad():  # Start out as a copier.
            for query in (self.mt_query, self.action_query):
                query.bias[[hidden + REACH, hidden + SPAN + REACH]] += 4

    def encode(self, joined: Tensor) -> EditEncoderOutput:
        tokens = split(joined)
        return self._encode(self.embedding(), tokens, tokens)

    def start(self, encoded: EditEncoderOutput) -> EditState:
        batch, length, hidden = encoded.mt.shape
        return EditState(
            torch.arange(batch, device=encoded.mt.device),
            encoded.mt.new_zeros(batch, 1, hidden),
            encoded.tokens.new_zeros(batch, 1, 1),
            encoded.tokens.new_zeros(batch, 1, length, dtype=torch.bool),
            encoded.padding.new_zeros(batch, 2 * length),
        )

    def step(
        self, encoded: EditEncoderOutput, state: EditState, previous: Tensor
    ) -> tuple[Distribution, EditState]:
        sentence = state.sentence
        table = self.embedding()
        tokens = encoded.tokens.index_select(0, sentence)
        first = encoded.first.index_select(0, sentence)
        ahead, copied, was_copy = run(advance, state.ahead, state.copied, state.claims, tokens, previous)
        upcoming = _states_at(encoded.mt, sentence, ahead)
        read = torch.cat((self._embed(table, previous.unsqueeze(1), was_copy + 2), upcoming), 2)
        cell = self.gru.cell(state.hidden)
        hidden = cell.step(cell.project(read), state.hidden)
        choice = self._score_actions(encoded, hidden, upcoming, ahead, copied, sentence)
        actions, pointer, readout = (part.squeeze(1) for part in choice)

        # The hypotheses that hardly generate share the first row, in which only the output bias speaks.
        chances = actions.exp()
        generate = actions[:, GENERATE]
        may_generate = chances[:, GENERATE] >= MIN_GENERATE_PROBABILITY
        row = may_generate.cumsum(0) * may_generate
        outputs = functional.pad(self.output(readout[may_generate]), (0, 0, 1, 0))
        spelling = self._generate(table, outputs).float()

        # A token of the inputs can be generated, or taken from any position that holds it.
        generated = (spelling[row.unsqueeze(1), tokens] + generate.unsqueeze(1)).exp()
        mass = torch.cat((chances[:, POINT:] * pointer, chances[:, :GENERATE]), 1)
        pointed = torch.zeros_like(mass).scatter_add_(1, first, mass).gather(1, first)
        scores = (generated + pointed).clamp(min=1e-37).log()
        return (
            Distribution(spelling, row, generate, tokens, scores),
            EditState(sentence, hidden, ahead, copied, mass * (mass > generated)),
        )

    def forward(self, joined: Tensor, target: Tensor) -> tuple[Tensor, Tensor]:
        """The negative log-probability of the actions that spell `target` [B, T], and the cloze loss.

        Attention is not fed back into the GRU, so all steps are scored at once. The cloze loss asks for the
        words that word dropout hid. Else only the few generated tokens would teach the vocabulary softmax.
        """
        tokens = split(joined)
        rate = self.settings.word_dropout * self.training
        hidden_words = (torch.rand(tokens.shape, device=tokens.device) < rate) & (tokens > UNKNOWN)
        table = self.embedding()
        encoded = self._encode(table, tokens, tokens.masked_fill(hidden_words, UNKNOWN))
        copies = run(align, tokens[:, 1], target)
        choice = self._follow(encoded, table, target, copies)

        is_copy = copies != GENERATED
        position = copies.clamp(min=0)
        copying = choice.actions.gather(2, position.unsqueeze(2))[..., 0][is_copy]

        # Tokens that are not copied must be spelt, and so must copies of hidden words.
        must_spell = torch.where(is_copy, hidden_words[:, 1].gather(1, position), target != PAD)
        sentence, step = must_spell.nonzero(as_tuple=True)
        wanted = target[sentence, step].unsqueeze(1)
        pointing = choice.pointer[sentence, step] * (tokens[sentence, 0] == wanted)
        from_source = pointing.sum(1).clamp(min=1e-20).log()
        generating = self._generate(table, self.output(choice.readout[sentence, step]))
        from_vocabulary = generating.gather(1, wanted)[:, 0].float()
        ways = choice.actions[..., GENERATE:][sentence, step]
        spelling = (ways + torch.stack((from_vocabulary, from_source), 1)).logsumexp(1)

        is_cloze = is_copy[sentence, step]
        action_loss = -copying.sum() - spelling[~is_cloze].sum()
        cloze_loss = -(spelling - ways.logsumexp(1))[is_cloze].sum()
        return action_loss, cloze_loss

    def _follow(
        self, encoded: EditEncoderOutput, table: Tensor, target: Tensor, copies: Tensor
    ) -> ActionScores:
        """Score the actions at every step of `target` [B, T], with the cursor where its `copies` put it."""
        batch, length, _ = encoded.mt.shape
        device = target.device
        before = functional.pad(copies, (1, -1), value=GENERATED)
        was_copy = before != GENERATED
        last_copy = (torch.arange(target.size(1), device=device) * was_copy).cummax(1).values
        ahead = (before.gather(1, last_copy) + 1).clamp(max=length - 1).unsqueeze(2)
        copied = (before.unsqueeze(2) == torch.arange(length, device=device)).cumsum(1) > 0

        upcoming = _states_at(encoded.mt, torch.arange(batch, device=device), ahead)
        previous = functional.pad(target, (1, -1), value=EOS)
        embedded = self._embed(table, previous, 2 + was_copy).to(upcoming.dtype)
        read = torch.cat((embedded, upcoming), 2)
        hidden = self.gru(read.transpose(0, 1).unsqueeze(0))[0].transpose(0, 1)
        return self._score_actions(encoded, self.dropout(hidden.contiguous()), upcoming, ahead, copied)

    def _encode(self, table: Tensor, tokens: Tensor, seen: Tensor) -> EditEncoderOutput:
        """Encode `tokens` [B, 2, L], of which word dropout has left `seen`."""
        same = tokens[:, 0, :, None] == tokens[:, 1, None, :]
        embedded = self._embed(table, seen, torch.stack((same.any(2), same.any(1)), 1).long())
        padding = torch.where(tokens == PAD, NEVER, 0.0)
        source, mt = self.encoder(embedded, padding)
        both = tokens.flatten(1)
        first = (both.unsqueeze(2) == both.unsqueeze(1)).byte().argmax(2)
        return EditEncoderOutput(both, first, padding, source, mt)

    def _embed(self, table: Tensor, tokens: Tensor, flags: Tensor) -> Tensor:
        flagged = functional.embedding(flags, self.flags)
        scale = self.settings.embed_dim**0.5
        return self.dropout(torch.add(flagged, functional.embedding(tokens, table), alpha=scale))

    def _score_actions(
        self,
        encoded: EditEncoderOutput,
        hidden: Tensor,
        upcoming: Tensor,
        ahead: Tensor,
        copied: Tensor,
        sentence: Tensor | None = None,
    ) -> ActionScores:
        """Score the actions, for the hypotheses of `sentence` in decoding or for all steps in training.

        `hidden` and `upcoming`, the MT's state at the cursor, are [N, Q, hidden].
        """
        size = hidden.size(2)
        place = run(places, ahead, copied)
        source_padding, mt_padding = rows_of(encoded.padding, sentence).chunk(2, 1)

        query, place_scores = self.mt_query(hidden).split_with_sizes((size, PLACES), 2)
        scores = dot_scores(query, encoded.mt, place_scores.gather(2, place) + mt_padding, sentence)
        mt_context = attend(scores, encoded.mt, sentence)[1]
        query = self.source_query(torch.cat((hidden, mt_context), 2))
        scores = dot_scores(query, encoded.source, source_padding.expand_as(place), sentence)
        pointer, source_context = attend(scores, encoded.source, sentence)
        gathered = torch.cat((hidden, upcoming, mt_context, source_context), 2)
        readout = self.dropout(functional.glu(self.readout(gathered)))

        query, place_scores, others = self.action_query(readout).split_with_sizes((size, PLACES, 2), 2)
        bias = (place_scores.gather(2, place) + mt_padding).masked_fill(copied, NEVER)
        actions = torch.cat((dot_scores(query, encoded.mt, bias, sentence), others.float()), 2)
        return ActionScores(actions.log_softmax(2), pointer, readout)

    def _generate(self, table: Tensor, outputs: Tensor) -> Tensor:
        """Log-probabilities [N, V] over the vocabulary, from `outputs` [N, embed]."""
        return log_softmax(linear(outputs, table, self.output_bias))


def _states_at(states: Tensor, sentence: Tensor, positions: Tensor) -> Tensor:
    """The states [B, L, hidden] at `positions` [N, Q, 1] of `sentence` [N]."""
    rows = torch.add(positions.squeeze(2), sentence.unsqueeze(1), alpha=states.size(1))
    return functional.embedding(rows, states.flatten(0, 1))
