"""The graph encoder: Schlichtkrull et al.'s relational graph convolution, on dense edges."""

from typing import Any

import torch
from torch import nn

from accord.dialogue.graph import Relation
from accord.dialogue.neural.text_layers import WIDTH

LAYERS = 6
BASES = 3


class GraphEncoder(nn.Module):
    """Every relation, and its inverse, has a weight that is a mix of a layer's few bases."""

    def __init__(self) -> None:
        super().__init__()
        self.mixes = nn.Parameter(torch.randn(LAYERS, BASES, 2 * len(Relation)) / 2)
        self.bases = nn.ModuleList(nn.Linear((BASES + 1) * WIDTH, WIDTH) for _ in range(LAYERS))
        self.gates = nn.ModuleList(nn.Linear(WIDTH, WIDTH) for _ in range(LAYERS))

    def forward(self, nodes: Any, edges: Any) -> Any:
        """`nodes` is indexed [graph, node, feature], `edges` [graph, relation, source, target]."""
        edges = torch.cat([edges, edges.transpose(2, 3)], 1)
        edges = edges / edges.abs().sum(3, keepdim=True).clamp(min=1)
        # Mixing the edges, not the weights, takes one product for each basis instead of relation.
        mixed = torch.einsum("lbr,grst->lgsbt", self.mixes, edges).flatten(2, 3)
        for neighbours, bases, gate in zip(mixed, self.bases, self.gates, strict=True):
            gathered = (neighbours @ nodes).view(*nodes.shape[:2], -1)
            convolved = bases(torch.cat([nodes, gathered], 2)).relu()
            # The highway connection. It starts mostly open.
            nodes = nodes.lerp(convolved, (gate(nodes) - 1).sigmoid())
        return nodes
