"""The graphs of a batch as arrays, with the tokens at which each turn names a node."""

from dataclasses import dataclass
from typing import Any, get_args

import numpy as np
import torch

from accord.dialogue.graph import NEEDS, Kind, Node, Relation
from accord.dialogue.neural.batches import PADDING, Batch, tensor
from accord.dialogue.neural.encoder import Encoded, TextEncoder
from accord.dialogue.perspectives import HEADER_LINES, Perspective
from accord.dialogue.scene import Trait
from accord.dialogue.world.mentions import mentions, mentions_in

_TRAITS = get_args(get_args(Trait)[0])
_RELATIONS = {relation: number for number, relation in enumerate(Relation)}
FEATURES = len(Kind) + len(_TRAITS) + 3
AROUND = np.arange(-7, 5)
"""The tokens that are read with a mention."""


@dataclass(frozen=True)
class Graphs:
    texts: Any
    """Indexed [perspective, node]."""
    features: Any
    """Indexed [perspective, node, feature]."""
    present: Any
    """Indexed [perspective, step, node]. An action can bring a new node in."""
    edges: Any
    """Indexed [perspective, step, relation, source, target]."""
    speakers: Any
    """One-hot, indexed [perspective, turn, node]."""
    partners: Any
    """One-hot, indexed [perspective, node]."""
    stakes: Any
    """One-hot, indexed [perspective, stake, node]. All zero outside a negotiation."""


@dataclass(frozen=True)
class Mentions:
    perspectives: Any
    turns: Any
    nodes: Any
    windows: Any
    """The places of the tokens around each, within its turn."""
    is_name: Any
    """For each token of the batch, whether it names a node. Indexed like `windows`."""


def graphs_of(batch: Batch) -> Graphs:
    texts = batch.numbered(
        [n.text for n in e.graphs[-1].nodes.values()] for e in batch.perspectives
    )
    (count, size), steps = texts.shape, batch.lines.shape[1] - HEADER_LINES + 1
    features, present = np.zeros((count, size, FEATURES)), np.zeros((count, steps, size), bool)
    edges = np.zeros((count, steps, len(Relation), size, size), bool)
    speakers, partners = np.zeros((count, steps - 1, size)), np.zeros((count, size))
    stakes = np.zeros((count, len(NEEDS), size))
    for row, perspective in enumerate(batch.perspectives):
        nodes = perspective.graphs[-1].nodes
        place = {name: number for number, name in enumerate(nodes)}
        features[row, : len(nodes)] = [_features(node, perspective) for node in nodes.values()]
        for step, graph in enumerate(perspective.graphs):
            if step and graph is perspective.graphs[step - 1]:
                continue
            present[row, step:, : len(graph.nodes)], edges[row, step:] = True, False
            for source, target, relation in graph.edges:
                edges[row, step:, _RELATIONS[relation], place[source], place[target]] = True
        for number, turn in enumerate(perspective.turns):
            speakers[row, number, place[turn.speaker]] = 1
        partners[row, place[perspective.partner.name]] = 1
        for number, name in enumerate(perspective.stake_nodes):
            stakes[row, number, place[name]] = 1
    floats = (tensor(each, torch.float) for each in (edges, speakers, partners, stakes))
    return Graphs(
        tensor(texts), tensor(features, torch.float), tensor(present, torch.bool), *floats
    )


def _features(node: Node, perspective: Perspective) -> list[bool]:
    return [
        *(node.kind is kind for kind in Kind),
        *(trait in (node.traits or ()) for trait in _TRAITS),
        node.traits is None,
        node.name == perspective.seat,
        node.name == perspective.partner.name,
    ]


def named_by(batch: Batch, size: int) -> tuple[Any, Any]:
    """The nodes that each example's last turn names, and those that each of its candidates does.

    Both are indexed [example, text, node], and a text's nodes share a weight of 1.
    """
    named = np.zeros((len(batch.examples), 1 + batch.candidates.shape[1], size), np.float32)
    for rows, example in zip(named, batch.examples, strict=True):
        graph, turns = example.perspective.graphs[example.step], example.perspective.turns
        place = {name: number for number, name in enumerate(graph.nodes)}
        texts = (turns[example.step - 1].text if example.step else "", *example.candidates)
        for row, found in enumerate(mentions_in(graph, texts)):
            for name, _ in found:
                rows[row, place[name]] = 1
    shares = tensor(named / named.sum(2, keepdims=True).clip(min=1), torch.float)
    return shares[:, :1], shares[:, 1:]


def mentions_of(batch: Batch, encoder: TextEncoder, encoded: Encoded) -> Mentions:
    keys, windows, is_name = [], [], []
    for row, perspective in enumerate(batch.perspectives):
        place = {name: number for number, name in enumerate(perspective.graphs[-1].nodes)}
        for number, turn in enumerate(perspective.turns):
            ends, text = encoder.spans(turn.text)[:, 1], batch.texts[turn.text]
            found = [
                (place[name], int(np.argmax(ends > start)))
                for name, start in mentions(perspective.graphs[number + 1], turn.text)
                if start < ends.max()
            ]
            for node, token in found:
                window = token + AROUND
                is_inside = (window >= 0) & (window < len(ends))
                keys.append((row, number, node))
                windows.append(np.where(is_inside, encoded.starts[text] + window, PADDING))
                is_name.append([each in [token for _, token in found] for each in window.tolist()])
    perspectives, turns, nodes = tensor(keys).view(-1, 3).T
    return Mentions(
        perspectives,
        turns,
        nodes,
        tensor(windows).view(-1, len(AROUND)),
        tensor(is_name).view(-1, len(AROUND)),
    )
