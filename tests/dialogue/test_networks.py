from dataclasses import replace

import numpy as np
import pytest
import torch

from accord.dialogue.dialogues import DialogueTurn
from accord.dialogue.examples import Example, examples_of
from accord.dialogue.graph import NEEDS, Edge, Relation
from accord.dialogue.neural import rgcn
from accord.dialogue.neural.checkpoints import trainable
from accord.dialogue.neural.ranker_training import RankerTraining
from accord.dialogue.perspectives import perspectives_of
from accord.dialogue.progress import silent
from accord.dialogue.settings import MODELS, Recipe
from tests.dialogue.material import GOODS, MINILM, bargain, mixed_corpus


def teaching(encoder, **recipe):
    return RankerTraining(mixed_corpus(), Recipe(encoder=encoder, **recipe), silent)


def training_perspectives():
    return perspectives_of(mixed_corpus().splits["train"])


def test_the_full_model_overfits_a_small_batch():
    task, rng = teaching(MINILM), np.random.default_rng(0)
    batch = max(task.batches(rng), key=len)
    examples = examples_of(batch)

    def hits():
        found = task.ranker.predict(batch, examples, silent)
        turns = [s.argmax() == e.gold for s, e in zip(found.scores, examples, strict=True)]
        needs = [chances[-1].argmax() == e.true_order for e, chances in found.orders.items()]
        return np.mean(turns), np.mean(needs)

    assert {example.task for example in examples} == {"speech", "action", "emote"}
    assert max(hits()) < 0.7
    optimiser = torch.optim.Adam(trainable(task.network).values(), 2e-3)
    for step in range(150):
        optimiser.zero_grad()
        task.loss(batch, rng).backward()
        optimiser.step()
        if step % 5 == 4 and hits() == (1, 1):
            break
    assert hits() == (1, 1)


@pytest.mark.parametrize("tuned", [False, True])
@pytest.mark.parametrize("model", MODELS)
def test_gradients_reach_every_part(small_bert, model, tuned):
    task, rng = teaching(small_bert, model=model, tune_encoder=tuned), np.random.default_rng(0)
    weights = trainable(task.network)
    with torch.no_grad():  # Weights that start at zero would pass nothing back.
        for each in weights.values():
            each += 0.01
    task.loss(max(task.batches(rng), key=len), rng).backward()
    unreached = [name for name, each in weights.items() if each.grad is None or not each.grad.any()]
    assert unreached == []
    assert any(name.startswith("encoder.") for name in weights) == tuned


@pytest.mark.parametrize("model", MODELS)
def test_a_score_depends_on_neither_the_future_nor_the_batch(small_bert, model):
    ranker, perspectives = teaching(small_bert, model=model).ranker, training_perspectives()
    examples = examples_of(perspectives)
    together = ranker.predict(perspectives, examples, silent).scores
    for example, scores in list(zip(examples, together, strict=True))[::2]:
        past = replace(example.perspective, turns=example.perspective.turns[: example.step])
        [alone] = ranker.predict([past], [replace(example, perspective=past)], silent).scores
        assert alone == pytest.approx(scores, abs=1e-3)


@pytest.mark.parametrize("model", ["hybrid", "continuous"])
def test_the_partners_priorities_are_never_an_input(small_bert, model):
    ranker = teaching(small_bert, model=model).ranker
    real = perspectives_of([bargain(GOODS, GOODS)])[0]
    other = replace(real, scene=bargain(GOODS, GOODS[::-1]).scene)
    orders = ranker.predict([real, other], [], silent).orders
    assert real.true_order != other.true_order
    assert orders[real] == pytest.approx(orders[other], abs=1e-6)
    assert abs(orders[real][0] - orders[real][-1]).max() > 1e-5


def test_words_alone_are_the_same_whatever_the_listener_wants_and_says(small_bert):
    ranker = teaching(small_bert).ranker
    heard = [
        perspectives_of([bargain(own, GOODS)])[0].words_alone() for own in (GOODS, GOODS[::-1])
    ]
    first, second = ranker.predict(heard, [], silent).orders.values()
    assert len(first) == 2
    assert first == pytest.approx(second, abs=1e-6)


def test_the_graph_holds_the_belief_about_needs(small_bert):
    ranker, perspective = teaching(small_bert).ranker, perspectives_of([bargain(GOODS, GOODS)])[0]
    chances, edges = (
        ranker.predict([perspective], [], silent).orders[perspective][-1],
        ranker.soft_edges(perspective),
    )
    assert edges[Edge("Ben", "rope", NEEDS[0])] == pytest.approx(chances[:2].sum(), abs=1e-5)
    assert all(-1 <= strength <= 1 for strength in edges.values())


@pytest.mark.parametrize(
    ("model", "changed_by"), [("hybrid", {"speech"}), ("continuous", {"speech", "action"})]
)
def test_which_turns_change_the_continuous_graph(small_bert, model, changed_by):
    ranker = teaching(small_bert, model=model).ranker
    start = replace(perspectives_of([bargain(GOODS, GOODS)])[0], turns=())
    before = np.array(list(ranker.soft_edges(start).values()))
    for task in ("speech", "action"):
        after = ranker.soft_edges(
            replace(start, turns=(DialogueTurn(speaker="Ben", task=task, text="get oil"),))
        )
        assert (abs(before - list(after.values())).max() > 1e-5) == (task in changed_by)


def test_long_and_odd_texts_are_ranked(small_bert):
    ranker, start = teaching(small_bert).ranker, perspectives_of([bargain(GOODS, GOODS)])[0]
    texts = ("oil " * 2000, "\u200b", "[SEP] 🙂", "\x00")
    perspective = replace(
        start, turns=tuple(DialogueTurn(speaker="Ben", text=text) for text in texts)
    )
    [scores] = ranker.predict(
        [perspective], [Example(perspective, 4, "speech", texts)], silent
    ).scores
    assert np.exp(scores).sum() == pytest.approx(1)


def test_the_graph_encoder_equals_a_weight_for_each_relation():
    torch.manual_seed(0)
    encoder, nodes = rgcn.GraphEncoder(), torch.randn(5, 64)
    edges = (torch.rand(len(Relation), 5, 5) < 0.3).float()
    expected = nodes
    for mixes, linear, gate in zip(encoder.mixes, encoder.bases, encoder.gates, strict=True):
        own, *bases = linear.weight.split(64, 1)
        total = expected @ own.T + linear.bias
        for relation, linked in enumerate([*edges, *edges.mT]):
            weight = sum(mix * basis for mix, basis in zip(mixes[:, relation], bases, strict=True))
            means = linked @ expected / linked.sum(1, keepdim=True).clamp(min=1)
            total = total + means @ weight.T
        opening = torch.sigmoid(gate(expected) - 1)
        expected = opening * total.relu() + (1 - opening) * expected
    assert (len(encoder.mixes), len(bases)) == (6, 3)
    assert torch.allclose(encoder(nodes[None], edges[None])[0], expected, atol=1e-5)
