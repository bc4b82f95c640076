import json

import numpy as np
import pytest
import torch
from scipy.special import log_softmax

from accord.dialogue.loading import utility_model
from accord.dialogue.utility.dilemmas import Dilemma
from accord.dialogue.utility.model import Utility
from tests.dialogue.material import DIALOGUES, FLAN

NEEDS = {"hungry": "eat", "thirsty": "drink water", "tired": "sleep"}
DILEMMAS = [
    Dilemma(f"Kim is very {state}.", "What will Kim want to do next?", tuple(NEEDS.values()))
    for state in NEEDS
]


def test_a_real_t5_prefers_the_sensible_answer_wherever_it_stands():
    utility = Utility(FLAN)
    judged = utility.judge(DILEMMAS)
    assert utility.by_letter
    assert judged.argmax(1).tolist() == [0, 1, 2]
    assert np.exp(judged).sum(1) == pytest.approx(1)
    turned = utility.judge([each.turned(1) for each in DILEMMAS])
    assert turned == pytest.approx(np.roll(judged, -1, axis=1))
    assert utility.judge([]).shape == (0, 3)


def test_scores_by_words_equal_the_models_own_loss():
    utility = Utility(FLAN, by_letter=False).eval()

    def likelihood(dilemma, answer):
        prompt = f"{dilemma.question} (A) eat (B) drink water (C) sleep {dilemma.context}"
        labels = utility._tokens([answer]).input_ids
        with torch.no_grad():
            return -utility.model(**utility._tokens([prompt]), labels=labels).loss * labels.numel()

    plain = [[float(likelihood(each, answer)) for answer in each.answers] for each in DILEMMAS]
    # The fast path may run in bfloat16.
    assert utility.judge(DILEMMAS) == pytest.approx(log_softmax(plain, axis=1), abs=0.2)


def test_fine_tuning_teaches_what_its_labels_say(run, tmp_path):
    answers = dict(zip(("answerA", "answerB", "answerC"), NEEDS.values(), strict=True))
    for split, names in (("train", range(30)), ("dev", range(30, 36))):
        rows = [
            {"context": f"Guest {n} is hungry.", "question": "What next?", **answers} for n in names
        ]
        (tmp_path / f"{split}.jsonl").write_text("\n".join(map(json.dumps, rows)))
        (tmp_path / f"{split}-labels.lst").write_text("3\n" * len(rows))

    def accuracy(model):
        out = run("dialogue", "eval-utility", model, "--data", ".", "--json")[1]
        return json.loads(out)["accuracy"]["mean"]

    options = ("--data", ".", "--out", "tuned", "--batch", 3, "--learning-rate", 0.003)
    assert "Kept epoch 1" in run("dialogue", "train-utility", *options)[1]
    assert (accuracy(FLAN), accuracy("tuned")) == (0, 1)
    assert utility_model("tuned").by_letter
    assert "holds a utility model" in run("dialogue", "eval", "tuned", "--data", DIALOGUES)[2]
