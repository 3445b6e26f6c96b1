import pytest
import torch

from fairseq_ape.errors import InputError
from fairseq_ape.nn.inputs import join, pad
from fairseq_ape.nn.stored import build_network
from fairseq_ape.nn.vocabulary import EOS, SEPARATOR

SIZES = {"embed_dim": 6, "encoder_dim": 4, "decoder_dim": 5, "attention_dim": 3}
SOURCE, MT = [300, 301, 302], [310, 311, 310, 312, 310]


def network(vocabulary, **settings):
    torch.manual_seed(0)
    built = build_network("ape_gru", SIZES | settings, vocabulary).eval()
    for weight in built.parameters():
        torch.nn.init.normal_(weight, std=0.5)
    return built


def first_step(net, source=SOURCE, mt=MT):
    encoded = net.encode(pad([join(source, mt)]))
    return net.step(encoded, net.start(encoded), torch.tensor([EOS]))[0].dense()[0]


def gru(module, group, x, h):
    (xr, xz, xn), (hr, hz, hn) = (
        part.chunk(3)
        for part in (x @ module.input_weight[group] + module.bias[group, 0], h @ module.state_weight[group])
    )
    reset, update = torch.sigmoid(xr + hr), torch.sigmoid(xz + hz)
    return (1 - update) * torch.tanh(xn + reset * hn) + update * h


def by_the_paper(net):
    """The decoder's scores at the first step, and the MT's attention scores."""
    table = net.embeddings[0]
    embed = lambda token: table[token] * 6**0.5  # noqa: E731

    def read(group, tokens):
        states = [torch.zeros(4)]
        for token in tokens:
            states.append(gru(net.encoders.gru, group, embed(token), states[-1]))  # 10 and 11
        return torch.stack(states[1:])

    inputs = [*SOURCE, SEPARATOR], [*MT, EOS]
    h = [torch.cat((read(2 * n, x), read(2 * n + 1, x[::-1]).flip(0)), 1) for n, x in enumerate(inputs)]  # 9
    s = torch.tanh(net.initial(torch.cat([states.mean(0) for states in h])))
    between = gru(net.grus[0], 0, embed(EOS), s)  # 4
    queries = net.queries(between).chunk(2)
    e = [torch.tanh(queries[n] + net.keys[n](h[n])) @ net.energy[n, 0, 0] for n in range(2)]  # 8
    a = [scores.exp() / scores.exp().sum() for scores in e]  # 7
    c = torch.cat([(a[n][:, None] * h[n]).sum(0) for n in range(2)])  # 6
    merged = c @ net.merger.weight.T + net.merger.bias  # 12
    s = gru(net.grus[1], 0, merged, between)  # 5
    return table @ torch.tanh(net.readout(torch.cat((embed(EOS), s, merged)))) + net.output_bias, e[1]  # 13


def test_a_step_follows_the_papers_equations(vocabulary):
    net = network(vocabulary)
    torch.testing.assert_close(first_step(net), by_the_paper(net)[0].log_softmax(0))


def test_the_task_specific_loss_is_equation_14_and_sums_over_repeats(vocabulary):
    net = network(vocabulary, criterion="tsl")
    scores, attention = by_the_paper(net)
    for word, score in zip([*MT, EOS], attention, strict=True):
        scores[word] += score
    torch.testing.assert_close(first_step(net), scores.log_softmax(0))


def test_attention_on_the_mt_raises_its_words_and_most_a_repeated_one(vocabulary):
    plain, rewarded = network(vocabulary), network(vocabulary, criterion="tsl")
    for net in (plain, rewarded):  # Every position gets an attention score of about 1.5.
        torch.nn.init.constant_(net.queries.bias, 20)
        torch.nn.init.constant_(net.energy, 0.5)
    gain = first_step(rewarded) - first_step(plain)
    in_mt = torch.isin(torch.arange(len(vocabulary)), torch.tensor([*MT, EOS]))
    assert (gain[in_mt] > 0).all()
    assert (gain[~in_mt] < 0).all()
    assert (gain[310] - gain[311]).item() == pytest.approx(2 * 1.5, abs=1e-3)


@pytest.mark.parametrize(
    "settings", [{}, {"criterion": "tsl"}, {"encoders": "mt", "untied_embeddings": True}]
)
def test_training_and_decoding_see_one_distribution(vocabulary, settings):
    net, previous = network(vocabulary, **settings), torch.tensor([[EOS, 310, 320], [EOS, 321, 311]])
    joined = pad([join(SOURCE, MT), join([305], [311])])
    encoded = net.encode(joined)
    state = net.start(encoded)
    for tokens, logits in zip(previous.unbind(1), net(joined, previous).unbind(1), strict=True):
        distribution, state = net.step(encoded, state, tokens)
        torch.testing.assert_close(distribution.dense(), logits.log_softmax(1))


def test_a_single_encoder_ignores_the_other_input(vocabulary):
    source_only, mt_only = network(vocabulary, encoders="src"), network(vocabulary, encoders="mt")
    torch.testing.assert_close(first_step(source_only), first_step(source_only, mt=[320] * 9))
    torch.testing.assert_close(first_step(mt_only), first_step(mt_only, source=[320] * 9))


@pytest.mark.parametrize("name", ["source", "target", "embedding", "hidden", "context"])
def test_each_of_the_papers_dropouts_acts_in_training(vocabulary, name):
    rates = {
        f"{kind}_dropout": 0.5 * (kind == name)
        for kind in ("source", "target", "embedding", "hidden", "context")
    }
    net, inputs = network(vocabulary, **rates), (pad([join(SOURCE, MT)]), torch.tensor([[EOS, *MT]]))
    assert not torch.allclose(net.eval()(*inputs), net.train()(*inputs))


def test_the_task_specific_loss_needs_the_mt(vocabulary):
    with pytest.raises(InputError, match="--encoders mt or src"):
        network(vocabulary, encoders="src", criterion="tsl")
