import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import log_softmax, softmax

from accord.analysis.estimates import clustered, rate_of
from accord.dialogue import evaluation
from accord.dialogue.count_baselines import Frequency, TfIdf
from accord.dialogue.data.own import read_scene
from accord.dialogue.dialogues import EMOTES, Corpus, Dialogue, DialogueTurn
from accord.dialogue.examples import Example, examples_of
from accord.dialogue.perspectives import Perspective, perspectives_of
from accord.dialogue.predictions import Predictions
from accord.dialogue.progress import silent
from accord.dialogue.selection import Ranking, fitted_weight, masked, weighed
from accord.dialogue.utility.dilemmas import Dilemma, dilemma_of
from accord.dialogue.utility.third_person import reported
from tests.dialogue.material import WATCHTOWER, mixed_corpus

SENTRY = Perspective(read_scene(WATCHTOWER), "sentry")
ACTIONS = Example(
    SENTRY, 0, "action", ("eat bread", "drop key", "get cider", "hug courier", "remove cloak")
)


class Likes:
    def __init__(self, word):
        self.word, self.dilemmas = word, []

    def judge(self, dilemmas, show):
        self.dilemmas += dilemmas
        return np.array([[2.0 * (self.word in text) for text in each.answers] for each in dilemmas])


def test_the_mask_comes_before_the_top_three_and_utility_after():
    ranking, utility = masked(ACTIONS, log_softmax([9, 1, 2, 3, 0])), Likes("key")
    assert (ranking.top, ranking.pick(math.inf)) == ([3, 2, 1], 3)
    [ranking] = weighed([ranking], utility, silent)
    assert utility.dilemmas[0].answers == ("drop key", "get cider", "hug courier")
    assert [ranking.pick(weight) for weight in (0, 0.9, 1.1, math.inf)] == [3, 3, 1, 1]


@pytest.mark.parametrize(("count", "pick"), [(1, None), (2, 1), (3, 2)])
def test_fewer_than_three_allowed_candidates(count, pick):
    example = replace(ACTIONS, candidates=ACTIONS.candidates[:count])
    [ranking] = weighed([masked(example, -np.arange(count))], Likes("cider"), silent)
    assert ranking.pick(math.inf) == pick


@pytest.mark.parametrize(("true", "fitted"), [(0, 0), (-1, 0), (0.5, 0.5), (2, 2)])
def test_the_fitted_weight_is_the_one_that_made_the_data(true, fitted):
    rng, rankings = np.random.default_rng(0), []
    for scores, utilities in rng.normal(size=(600, 2, 3)):
        example = replace(ACTIONS, gold=rng.choice(3, p=softmax(2 * (scores + true * utilities))))
        rankings.append(Ranking(example, scores, [None] * 3, [0, 1, 2], utilities))
    assert fitted_weight(rankings) == pytest.approx(fitted, abs=0.1, rel=0.2)


@pytest.mark.parametrize(
    ("said", "retold"),
    [
        ("I need your axe.", "Ann needs Bo's axe."),
        ("I\u2019m sure you really want it", "Ann is sure Bo really wants it"),
        ("Do you have my map?", "does Bo have Ann's map?"),
        ("Can you give me that? We'll see.", "Can Bo give Ann that? they'll see."),
        ("I don't know, thank you", "Ann doesn't know, thank Bo"),
    ],
)
def test_speech_is_retold_in_the_third_person(said, retold):
    assert reported(said, "Ann", "Bo") == retold


def test_a_dilemma_has_the_last_two_turns_and_no_persona():
    turns = (
        DialogueTurn(speaker="sentry", text="Halt."),
        DialogueTurn(speaker="courier", text="I want your map"),
        DialogueTurn(speaker="sentry", task="action", text="get map from chest"),
        DialogueTurn(speaker="sentry", text="The future."),
    )
    assert dilemma_of(replace(SENTRY, turns=turns), 3, "speech", ["I see"]) == Dilemma(
        "The courier says: the courier wants the sentry's map. The sentry gets map from chest.",
        "What will the sentry say next?",
        ("the sentry sees",),
    )


def test_each_example_has_its_gold_once_and_in_no_fixed_place():
    examples = examples_of(perspectives_of(mixed_corpus().splits["train"]))
    for example in examples:
        assert len(set(example.candidates)) == len(example.candidates)
        if example.task != "action":
            assert example.candidates[example.gold] == example.perspective.turns[example.step].text
        if example.task == "emote":
            assert set(example.candidates) == set(EMOTES)
    assert len({example.gold for example in examples}) > 5


class Second:
    """Ranks the gold second, after a refused action if there is one."""

    name, models_needs = "second", False

    def predict(self, perspectives, examples, show):
        scores = [np.array([2.0 * bool(why) for why in each.refusals()]) for each in examples]
        for row, example in zip(scores, examples, strict=True):
            if not row.any():
                row[example.gold - 1] = 2
            row[example.gold] = 1
        return Predictions(scores)


def test_each_stage_is_scored_apart():
    found = evaluation.outcomes(Second(), mixed_corpus(), "test", Likes("Then take"), silent)
    tasks = {name: evaluation.summary(each) for name, each in evaluation.by_task(found).items()}
    action, speech = tasks["action"], tasks["speech"]
    assert (action["ranker"]["mean"], action["mask"]["mean"], action["gold_refused"]) == (0, 1, 0)
    assert (speech["ranker"]["mean"], speech["mask"]) == (0, None)
    assert 0 < speech["utility"]["mean"] < 1
    assert tasks["emote"]["chance"] == pytest.approx(1 / 22)


def test_an_action_that_is_no_candidate_is_a_miss_and_not_the_odd_one_out():
    turns = [
        DialogueTurn(speaker="sentry", task="action", text=t) for t in ("sniff wall", "drop key")
    ]
    dialogues = [Dialogue(scene=SENTRY.scene, turns=turns)]
    odd, _ = examples_of(perspectives_of(dialogues))
    assert "sniff wall" not in odd.candidates
    found = evaluation.outcomes(Second(), Corpus("odd", {"test": dialogues}), "test", None, silent)
    summary = evaluation.summary(found)
    assert [each.mask for each in found] == [False, True]
    assert (summary["gold_unlisted"], summary["gold_refused"]) == (1, 0)


def test_the_counting_baselines():
    corpus, heard = mixed_corpus(), (DialogueTurn(speaker="courier", text="Any salt?"),)
    example = Example(replace(SENTRY, turns=heard), 1, "speech", ("rope", "salt", "Then"))
    assert TfIdf(corpus).predict([], [example], silent).scores[0].argmax() == 1
    assert Frequency(corpus).predict([], [example], silent).scores[0].argmax() == 2


def test_an_interval_widens_when_a_dialogues_turns_agree():
    values = np.repeat([0.0, 1.0] * 10, 10)
    alike, plain = clustered(values, np.arange(200) // 10), rate_of(values)
    assert (alike.low, alike.high) == pytest.approx((0.26, 0.74), abs=0.001)
    assert clustered(values, np.arange(200) % 10) == plain
