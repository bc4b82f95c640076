import json
from dataclasses import replace

import numpy as np
import pytest

from accord.dialogue.evaluation import Outcome, outcomes
from accord.dialogue.examples import examples_of
from accord.dialogue.perspectives import perspectives_of
from accord.dialogue.progress import silent
from accord.dialogue.settings import Recipe
from accord.papers.mental_state import handovers, results, variants
from tests.dialogue.material import mixed_corpus, save_small_bert


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return save_small_bert(tmp_path_factory.mktemp("bert"), width=64)


def share(ranker, corpus, split):
    return np.mean([each.ranker for each in outcomes(ranker, corpus, split, None, silent)])


def test_only_the_graph_has_the_answer_when_the_handovers_are_hidden():
    corpus = handovers.corpus(1, 1, 90)
    window, graph = (handovers.Lookup(*rule) for rule in handovers.WINDOW_ONLY.items())
    assert [share(graph, corpus, split) for split in handovers.CONDITIONS] == [1, 1]
    assert share(window, corpus, "shown") == 1
    assert share(window, corpus, "hidden") == pytest.approx(1 / 3, abs=0.12)
    for hidden, shown in zip(*map(corpus.split, handovers.CONDITIONS), strict=True):
        assert sorted(map(repr, hidden.turns)) == sorted(map(repr, shown.turns))
    for example in examples_of(perspectives_of(corpus.split("hidden"))):
        assert example.refusals() == [None] * 3


@pytest.mark.parametrize(
    ("model", "changes", "sees"),
    [
        ("cross-ranker", [], True),
        ("cross-ranker", ["window"], False),
        ("discrete", ["window"], True),
        ("continuous", ["window"], True),
        ("discrete", ["window", "no-edges"], False),
    ],
)
def test_hidden_handovers_reach_a_model_only_as_designed(encoder, tmp_path, model, changes, sees):
    corpus = handovers.corpus(2, 2, 1)
    ranker, _ = variants.trained(
        corpus, Recipe(model=model, encoder=encoder, epochs=1), changes, tmp_path
    )
    [example] = examples_of(perspectives_of(corpus.split("hidden")))
    turns = example.perspective.turns
    # The first handover, said twice more, takes the place of the swap.
    other = replace(example.perspective, turns=(*turns[:3], turns[0], turns[0], *turns[5:]))
    first, second = (
        ranker.predict([each], [replace(example, perspective=each)], silent).scores[0]
        for each in (example.perspective, other)
    )
    assert (first != second).any() == sees


def test_the_discrete_model_learns_who_holds_what(encoder, tmp_path):
    corpus = handovers.corpus(400, 30, 60)
    recipe = Recipe(model="discrete", encoder=encoder, epochs=5, learning_rate=3e-3)
    ranker, _ = variants.trained(corpus, recipe, ["window"], tmp_path)
    assert share(ranker, corpus, "hidden") > 0.6


def test_on_equal_terms_no_model_is_taught_the_partners_needs(encoder, tmp_path):
    recipe = Recipe(encoder=encoder, epochs=1)
    _, done = variants.trained(mixed_corpus(), recipe, ["no-needs"], tmp_path)
    assert set(done.epochs[0]["validation"]) == {"speech", "action", "emote"}


def test_an_interval_covers_both_dialogues_and_seeds():
    def run(hits):
        return [Outcome(n // 4, "speech", 0.05, n % 400 < hits) for n in range(4000)]

    def width(runs):
        estimate = results.rate(runs)
        return estimate.high - estimate.low

    alike, apart = [run(200)] * 3, [run(160), run(200), run(240)]
    assert results.rate(apart).mean == pytest.approx(0.5)
    assert width(alike) == pytest.approx(width(alike[:1]))
    # The seeds' means have a standard error of 0.058, and t is 4.3 with two degrees of freedom.
    assert width(apart) == pytest.approx(2 * 4.3 * 0.058, rel=0.1)
    lead = results.lead(apart, alike)
    assert lead.low < -0.2 < 0.2 < lead.high


def test_the_memory_experiment_runs(run):
    status, out, errors = run("reproduce", "mental-state-memory", "--quick", "--jobs", 1, "--json")
    assert status == 0, errors
    written = json.loads(out)
    assert "synthetic" in written["title"]
    rows = {model: rates for model, *rates in written["tables"][0]["rows"]}
    assert len(rows) == 12
    assert all(rate.startswith("100") for rate in rows["lookup in the graph"])
