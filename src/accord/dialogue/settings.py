"""What a ranker or a utility model is made of, and how it is trained."""

import os
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, Field

from accord.core.validation import AnyCase, Settings

Model = Literal["hybrid", "continuous", "discrete", "bi-ranker", "cross-ranker"]
MODELS: tuple[Model, ...] = get_args(Model)
DEFAULT_UTILITY, SMALL_UTILITY = "google/flan-t5-base", "google/flan-t5-small"
MODEL_FILE = "model.safetensors"


def _anchored(name: str) -> str:
    """A folder is recorded by its whole path, so that its checkpoint opens from anywhere."""
    return os.path.abspath(name) if os.path.isdir(name) else name  # noqa: PTH100, PTH112


_Pretrained = Annotated[str, Field(min_length=1), AfterValidator(_anchored)]
_Epochs = Annotated[int, Field(ge=1, le=1000)]
_BatchSize = Annotated[int, Field(ge=1, le=1024)]
_Rate = Annotated[float, Field(gt=0, le=1)]


class Recipe(Settings):
    """A ranker's. The defaults were chosen on CaSiNo's validation split."""

    model: Annotated[Model, AnyCase] = "hybrid"
    encoder: _Pretrained = "sentence-transformers/all-MiniLM-L6-v2"
    tune_encoder: bool = False
    epochs: _Epochs = 8
    patience: _Epochs | None = None
    batch: _BatchSize = 16
    learning_rate: _Rate = 1e-3
    seed: int = 0


class Tuning(Settings):
    """A utility model's."""

    base: _Pretrained = SMALL_UTILITY
    questions: Annotated[int, Field(ge=1)] | None = None
    epochs: _Epochs = 1
    batch: _BatchSize = 16
    learning_rate: _Rate = 3e-4
    seed: int = 0
