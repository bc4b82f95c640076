"""Tensors and their description in one safetensors file, which is checked as it is read.

The file's metadata has `accord`, a JSON object with `version` and `kind`, and
`sha256`, a digest of that text and of every tensor.
"""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import torch
from pydantic import BaseModel
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from accord.core.errors import InputError, quote
from accord.core.files import StrPath, replacing
from accord.core.validation import format_version, validate
from accord.dialogue.settings import MODEL_FILE

FORMAT = 2
_ADDED_IN_2 = "named_nodes."
"""A graph ranker's weights that format 1 lacks. As they are made, they change no score."""

Tensors = Mapping[str, Any]


class _Header(BaseModel):
    version: Annotated[int, format_version(FORMAT)]
    kind: str


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    about: dict[str, Any]
    tensors: Tensors

    def part(self, prefix: str) -> dict[str, Any]:
        named = ((name.partition("/"), tensor) for name, tensor in self.tensors.items())
        return {rest: tensor for (first, _, rest), tensor in named if first == prefix}

    def restore(self, network: Any) -> None:
        own, stored = trainable(network), self.part("weights")
        if self.about["version"] == 1:
            own = {name: each for name, each in own.items() if not name.startswith(_ADDED_IN_2)}
        for name in {**own, **stored}:
            if (there := _shape(stored.get(name))) != (here := _shape(own.get(name))):
                raise InputError(
                    f"{self.path}: it is for a model of another shape: {quote(name)} is {there} "
                    f"in the file and {here} in the model. Give the pretrained model that it "
                    "was trained on, or train again."
                )
        with torch.no_grad():
            for name, weights in own.items():
                weights.copy_(stored[name])


def trainable(network: Any) -> dict[str, Any]:
    """Frozen weights are not saved: they come from the pretrained model."""
    return {name: each for name, each in network.named_parameters() if each.requires_grad}


def write_checkpoint(path: Path, kind: str, about: Mapping[str, Any], **parts: Tensors) -> None:
    tensors = {
        f"{prefix}/{name}": tensor.detach().cpu().contiguous()
        for prefix, part in parts.items()
        for name, tensor in part.items()
    }
    text = json.dumps({"version": FORMAT, "kind": kind, **about})
    with replacing(path) as file:
        file.write(save(tensors, {"accord": text, "sha256": _digest(text, tensors)}))


def is_checkpoint(place: StrPath) -> bool:
    """Transformers gives its files the same name, and puts a config.json beside them."""
    return Path(place).exists() and not Path(place, "config.json").exists()


def read_checkpoint(place: StrPath, kind: str) -> Checkpoint:
    """`place` is the file, or a folder that a training wrote."""
    path = Path(place, MODEL_FILE) if Path(place).is_dir() else Path(place)
    if not path.is_file():
        raise InputError(f"{path}: no such file. Give the --out folder of a finished training.")
    try:
        with safe_open(path, "pt") as file:
            metadata = file.metadata() or {}
            if "accord" not in metadata:
                raise InputError(f"{path}: Accord did not write this. Give a {kind} of its own.")
            about = json.loads(metadata["accord"])
            header = validate(_Header, about, str(path))
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except (SafetensorError, OSError, json.JSONDecodeError, RecursionError) as error:
        raise _damaged(path, str(error)) from None
    if metadata.get("sha256") != _digest(metadata["accord"], tensors):
        raise _damaged(path, "its contents do not match its checksum")
    if header.kind != kind:
        raise InputError(f"{path}: it holds a {header.kind}, and a {kind} is needed here.")
    return Checkpoint(path, about, tensors)


def _damaged(path: Path, cause: str) -> InputError:
    return InputError(
        f"{path}: damaged, or not a checkpoint: {cause}. Restore it, or train into a new folder."
    )


def _shape(tensor: Any) -> str:
    return "missing" if tensor is None else " x ".join(map(str, tensor.shape)) or "one number"


def _digest(text: str, tensors: Tensors) -> str:
    digest = hashlib.sha256(text.encode())
    for name in sorted(tensors):
        digest.update(name.encode())
        digest.update(tensors[name].flatten().view(torch.uint8).numpy())
    return digest.hexdigest()
