"""An encoder-decoder as an `hf:` model, against Transformers' own scoring and writing."""

import copy
import threading

import pytest
import torch

import accord
from accord.language.backends.engine import load_engine
from accord.language.backends.seq2seq import Seq2SeqRunner
from tests.dialogue.material import FLAN


def test_padded_rows_and_cached_steps_give_the_logits_of_single_passes():
    engine = load_engine(FLAN, None, False)
    model, encode = copy.deepcopy(engine.model).float(), engine.tokenizer.encode
    short, long = tuple(encode("Is ice cold?")), tuple(encode("Name a town that lies on a river."))
    rows = [(short, ()), (long, (71, 9)), (short, (150,))]
    runner = Seq2SeqRunner(model, engine.tokenizer.eos_token_id)
    with torch.inference_mode():
        found = [*runner.begin([(a + b, 2) for a, b in rows], threading.Event())]
        found += [*runner.extend({1: 30, 0: 31}), *runner.extend({1: 32})]
        rows += [(long, (71, 9, 30)), (short, (31,)), (long, (71, 9, 30, 32))]
        for logits, (prompt, reply) in zip(found, rows, strict=True):
            alone = model(torch.tensor([prompt]), decoder_input_ids=torch.tensor([(0, *reply)]))
            assert logits.tolist() == pytest.approx(alone.logits[0, -1].tolist(), abs=1e-3)


def test_it_writes_and_chooses():
    question = "Ann lives in Paris. Where does Ann live?"
    assert "Paris" in accord.ask(question, model=f"hf:{FLAN}", temperature=0).answer
    assert accord.ask(question, choices=["Rome", "Paris"], model=f"hf:{FLAN}").answer == "Paris"
