"""The one training loop. It resumes where it stopped, with the result of an unbroken run."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Any, Generic, TypeVar

import numpy as np
import torch

from accord.core.errors import AccordError, InputError
from accord.core.seeds import derive_seed, generator
from accord.dialogue.neural.checkpoints import (
    Tensors,
    read_checkpoint,
    trainable,
    write_checkpoint,
)
from accord.dialogue.progress import Show
from accord.dialogue.settings import MODEL_FILE

STATE_FILE = "training.safetensors"

_Batch = TypeVar("_Batch")
_SAVE_EVERY_SECONDS = 60
_WARM_UP_STEPS = 50
_STEADY_STEPS = 400
"""After these the rate falls with the root of the step, so more epochs can be added later."""


class TrainingTask(ABC, Generic[_Batch]):
    """A network, with what it learns from and what it is judged on."""

    kind: str
    network: Any
    identity: dict[str, Any]
    """All that decides the result, apart from when to stop. It has the `seed`."""

    @abstractmethod
    def rate(self, name: str) -> float:
        """The highest learning rate of the weights of this name."""

    @abstractmethod
    def batches(self, rng: np.random.Generator) -> Sequence[_Batch]: ...

    @abstractmethod
    def loss(self, batch: _Batch, rng: np.random.Generator) -> Any: ...

    @abstractmethod
    def validate(self) -> dict[str, float]:
        """The epoch with the highest mean of these is kept."""

    def extras(self) -> Tensors:
        """What the model file holds besides weights."""
        return {}


@dataclass
class Training:
    """How far a training has come."""

    epochs: list[dict[str, Any]] = field(default_factory=list)
    """Each finished one's `loss` and `validation` scores."""
    kept: int = 0
    """The epoch, from 1, whose weights are in the model file."""
    losses: list[float] = field(default_factory=list)
    """Of the batches of the unfinished epoch."""
    steps: int = 0
    seconds: float = 0.0

    @property
    def scores(self) -> list[float]:
        """Each finished epoch's mean on validation data."""
        return [fmean(each["validation"].values()) for each in self.epochs]

    @property
    def stalled(self) -> int:
        """The epochs since the best score was first reached."""
        scores = self.scores
        return len(scores) - 1 - scores.index(max(scores)) if scores else 0


def fit(
    task: TrainingTask[Any], folder: Path, epochs: int, show: Show, patience: int | None = None
) -> Training:
    """With a `patience`, it stops early once that many epochs in a row have set no record."""
    trainer = _Trainer(task, folder)
    training = trainer.training
    # Dropout draws from PyTorch's global generator, which is the caller's too.
    with torch.random.fork_rng():
        while len(training.epochs) < epochs and training.stalled < (patience or math.inf):
            trainer.run_epoch(epochs, show)
    return training


class _Trainer:
    def __init__(self, task: TrainingTask[Any], folder: Path) -> None:
        self._task, self._folder, self._weights = task, folder, trainable(task.network)
        rates = {name: task.rate(name) for name in self._weights}
        groups = [
            {"params": [self._weights[name] for name in rates if rates[name] == top], "top": top}
            for top in sorted(set(rates.values()))
        ]
        self._optimiser = torch.optim.AdamW(groups, fused=True)
        self.training, self._saved_at = Training(), time.monotonic()
        if (folder / STATE_FILE).exists():
            self._resume()
        elif (folder / MODEL_FILE).exists():
            raise InputError(
                f"{folder}: it holds a model, but no {STATE_FILE} to resume from. "
                "Choose another folder."
            )
        else:
            self._save()

    def run_epoch(self, last: int, show: Show) -> None:
        task, training, seed = self._task, self.training, self._task.identity["seed"]
        epoch = len(training.epochs) + 1
        batches = task.batches(generator(seed, "epoch", epoch))
        doing = f"Epoch {epoch} of {last}"
        if training.epochs:
            scores = training.epochs[-1]["validation"].items()
            doing += f" ({', '.join(f'{name} {score:.1%}' for name, score in scores)})"
        task.network.train()
        for batch in batches[len(training.losses) :]:
            show(doing, len(training.losses), len(batches))
            torch.manual_seed(derive_seed(seed, "dropout", training.steps))
            self._step(task.loss(batch, generator(seed, "step", training.steps)))
            if time.monotonic() - self._saved_at > _SAVE_EVERY_SECONDS:
                self._save()
        task.network.eval()
        training.epochs.append({"loss": fmean(training.losses), "validation": task.validate()})
        training.losses = []
        if training.scores[-1] >= max(training.scores):
            training.kept = epoch
            about = {**task.identity, "epoch": epoch}
            parts = {"weights": self._weights, "extras": task.extras()}
            write_checkpoint(self._folder / MODEL_FILE, task.kind, about, **parts)
        self._save()

    def _step(self, loss: Any) -> None:
        training = self.training
        training.losses.append(float(loss.detach()))
        if not math.isfinite(training.losses[-1]):
            raise AccordError("The loss is no longer a number. Lower the learning rate.")
        training.steps += 1
        share = min(training.steps / _WARM_UP_STEPS, 1, math.sqrt(_STEADY_STEPS / training.steps))
        for group in self._optimiser.param_groups:
            group["lr"] = share * group["top"]
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self._weights.values(), 1.0)
        self._optimiser.step()
        self._optimiser.zero_grad()

    def _save(self) -> None:
        self.training.seconds += time.monotonic() - self._saved_at
        moments = {
            f"{number}/{name}": tensor
            for number, state in self._optimiser.state_dict()["state"].items()
            for name, tensor in state.items()
        }
        about = {"identity": self._task.identity, "training": asdict(self.training)}
        kind = f"{self._task.kind} in training"
        write_checkpoint(
            self._folder / STATE_FILE, kind, about, weights=self._weights, moments=moments
        )
        self._saved_at = time.monotonic()

    def _resume(self) -> None:
        stored = read_checkpoint(self._folder / STATE_FILE, f"{self._task.kind} in training")
        then, now = stored.about["identity"], self._task.identity
        if changes := [f"{key} was {then.get(key)}" for key in now if then.get(key) != now[key]]:
            raise InputError(
                f"{self._folder}: it holds another training: {', '.join(changes)}. "
                "Give the same data and settings to resume, or choose another folder."
            )
        stored.restore(self._task.network)
        self.training = Training(**stored.about["training"])
        if self.training.kept:
            if not (self._folder / MODEL_FILE).exists():
                raise InputError(f"{self._folder}: {MODEL_FILE} is gone. Choose another folder.")
            # No later epoch may replace it, so its damage must not go unseen.
            read_checkpoint(self._folder, self._task.kind)
        state = self._optimiser.state_dict()
        for key, tensor in stored.part("moments").items():
            number, _, name = key.partition("/")
            state["state"].setdefault(int(number), {})[name] = tensor
        self._optimiser.load_state_dict(state)
