import hashlib
import json
import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file

from accord.core.errors import InputError
from accord.core.files import cache_folder
from accord.dialogue.examples import examples_of
from accord.dialogue.neural import checkpoints, training
from accord.dialogue.neural.encoding_cache import EncodingCache
from accord.dialogue.neural.ranker import load_ranker, new_ranker
from accord.dialogue.neural.ranker_training import RankerTraining, train_ranker
from accord.dialogue.perspectives import perspectives_of
from accord.dialogue.progress import silent
from accord.dialogue.settings import MODEL_FILE, Recipe
from tests.dialogue.material import mixed_corpus, save_small_bert


def train(encoder, folder, show=silent, **recipe):
    recipe = Recipe(**{"encoder": encoder, "epochs": 1, "model": "bi-ranker", **recipe})
    return train_ranker(mixed_corpus(), recipe, folder, show)


@pytest.fixture
def trained(small_bert, tmp_path):
    train(small_bert, tmp_path / "out")
    return tmp_path / "out"


def test_an_interrupted_training_resumes_to_the_same_weights(small_bert, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "_SAVE_EVERY_SECONDS", 0)
    recipe, shown = {"model": "hybrid", "epochs": 2, "batch": 6}, []

    def interrupt(doing, done, total):
        if doing.startswith("Epoch 2") and done == 1:
            raise KeyboardInterrupt

    whole = train(small_bert, tmp_path / "whole", **recipe)
    with pytest.raises(KeyboardInterrupt):
        train(small_bert, tmp_path / "broken", interrupt, **recipe)
    resumed = train(small_bert, tmp_path / "broken", lambda *now: shown.append(now), **recipe)
    assert (shown[0][0][:7], shown[0][1]) == ("Epoch 2", 1)
    assert resumed.epochs == whole.epochs
    for name in (MODEL_FILE, training.STATE_FILE):
        first, second = (load_file(tmp_path / run / name) for run in ("whole", "broken"))
        assert all(torch.equal(first[key], second[key]) for key in first)


def test_other_settings_never_overwrite_a_training(small_bert, trained):
    before = (trained / MODEL_FILE).read_bytes()
    with pytest.raises(InputError, match="another training: model was bi-ranker"):
        train(small_bert, trained, model="hybrid")
    (trained / training.STATE_FILE).unlink()
    with pytest.raises(InputError, match="holds a model, but no"):
        train(small_bert, trained)
    assert (trained / MODEL_FILE).read_bytes() == before


@pytest.mark.parametrize("name", [MODEL_FILE, training.STATE_FILE])
def test_training_again_names_a_damaged_file(small_bert, trained, name):
    (trained / name).write_bytes((trained / name).read_bytes()[:-1])
    with pytest.raises(InputError, match=f"{name}: damaged.* new folder"):
        train(small_bert, trained)


def test_every_kind_of_damage_is_named(trained):
    path = trained / MODEL_FILE
    whole = path.read_bytes()
    flipped = whole[:-9] + bytes([whole[-9] ^ 1]) + whole[-8:]
    edited = whole.replace(b"bi-ranker", b"bi-ranked")
    for damaged in (b"", b"not a checkpoint", whole[:200], whole[:-1], flipped, edited):
        path.write_bytes(damaged)
        with pytest.raises(InputError, match=r"model\.safetensors: damaged"):
            load_ranker(trained)
    save_file({"weight": torch.zeros(2)}, path)
    with pytest.raises(InputError, match="Accord did not write this"):
        load_ranker(trained)
    with pytest.raises(InputError, match="holds a ranker in training"):
        load_ranker(trained / training.STATE_FILE)


def test_a_checkpoint_of_another_shape_or_encoder_is_refused(tmp_path):
    encoder = tmp_path / "encoder"
    train(save_small_bert(encoder), tmp_path / "out")
    assert load_ranker(tmp_path / "out").name == "bi-ranker"
    save_small_bert(encoder, width=8)
    with pytest.raises(InputError, match=r"another shape: .* 256 x 17 in the file and 256 x 9"):
        load_ranker(tmp_path / "out")
    save_small_bert(encoder, seed=1)
    with pytest.raises(InputError, match="has other weights"):
        load_ranker(tmp_path / "out")
    shutil.rmtree(encoder)
    with pytest.raises(InputError, match="needs the encoder that it was trained on"):
        load_ranker(tmp_path / "out")


def test_format_1_is_read_and_a_later_one_is_refused(tmp_path):
    def write(version):
        text = json.dumps({"version": version, "kind": "ranker"})
        digest = hashlib.sha256(text.encode() + b"weights/w" + np.float32(2).tobytes()).hexdigest()
        save_file({"weights/w": torch.tensor([2.0])}, path, {"accord": text, "sha256": digest})

    path = tmp_path / MODEL_FILE
    write(1)
    assert checkpoints.read_checkpoint(tmp_path, "ranker").part("weights")["w"].tolist() == [2]
    write(checkpoints.FORMAT + 1)
    with pytest.raises(InputError, match="version"):
        checkpoints.read_checkpoint(tmp_path, "ranker")


def test_a_graph_ranker_of_format_1_keeps_its_scores_and_trains_on(
    small_bert, tmp_path, monkeypatch
):
    """That format's networks are today's, less the scorer of named nodes."""

    def without_that_scorer(recipe, repertoire):
        ranker = new_ranker(recipe, repertoire)
        ranker.network.named_nodes.requires_grad_(False)
        return ranker

    def scores(ranker):
        perspectives = perspectives_of(mixed_corpus().splits["test"])
        found = ranker.predict(perspectives, examples_of(perspectives), silent)
        return np.concatenate(found.scores).tolist()

    task = RankerTraining(mixed_corpus(), Recipe(encoder=small_bert), silent, without_that_scorer)
    with monkeypatch.context() as patch:
        patch.setattr(checkpoints, "FORMAT", 1)
        training.fit(task, tmp_path, 1, silent)
    assert not any("named_nodes" in name for name in load_file(tmp_path / MODEL_FILE))
    assert scores(load_ranker(tmp_path)) == pytest.approx(scores(task.ranker), abs=1e-5)
    assert len(train(small_bert, tmp_path, model="hybrid", epochs=2).epochs) == 2
    assert load_file(tmp_path / training.STATE_FILE)["weights/named_nodes.query.weight"].any()


def test_patience_counts_from_the_first_best_epoch(small_bert, tmp_path, monkeypatch):
    scores = iter([0.2, 0.1, 0.5, 0.5, 0.4, 0.3])
    monkeypatch.setattr(RankerTraining, "validate", lambda _: {"speech": next(scores)})
    for patience, last in ((2, 5), (2, 5), (3, 6)):
        done = train(small_bert, tmp_path, epochs=20, patience=patience)
        assert (len(done.epochs), done.kept) == (last, 4)


def test_the_cache_computes_a_text_once_and_reads_format_1():
    asked = []

    def lengths(texts):
        asked.extend(texts)
        return [[len(text)] for text in texts]

    path = cache_folder() / "lengths.1.sqlite"
    path.parent.mkdir()
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE texts (key PRIMARY KEY, numbers)")
        database.execute(
            "INSERT INTO texts VALUES (?, ?)", (hashlib.sha256(b"old").digest(), b"\0<")
        )
    for _ in range(2):
        assert np.ravel(EncodingCache("lengths", lengths)(["four", "old", "four"])).tolist() == [
            4,
            1,
            4,
        ]
    assert asked == ["four"]
    path.write_text("not a database" * 10)
    with pytest.raises(InputError, match="Delete that file"):
        EncodingCache("lengths", lengths)(["four"])
