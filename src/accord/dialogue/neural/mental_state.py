"""The graph as turns change it: by operations, by a recurrent network, or by both."""

import math
from dataclasses import dataclass
from typing import Any

import torch
from torch import nn

from accord.dialogue.graph import NEEDS, Relation
from accord.dialogue.neural.batches import PADDING, ROLES, Batch, rows_of, tensor
from accord.dialogue.neural.graph_batches import AROUND, Graphs, Mentions
from accord.dialogue.neural.rgcn import GraphEncoder
from accord.dialogue.neural.text_layers import (
    DROPOUT,
    TEXT_WIDTH,
    WIDTH,
    Reading,
    masked_softmax,
    mlp,
    token_places,
)
from accord.dialogue.perspectives import HEADER_LINES, ORDERS

_PAIR_WIDTH = 32
_TURN_TOKENS = 64
_NEEDS = [list(Relation).index(relation) for relation in NEEDS]


@dataclass(frozen=True)
class States:
    nodes: Any
    """The encoded graph, indexed [perspective, step, node, feature]."""
    orders: Any = None
    edges: Any = None


class Observer(nn.Module):
    """What each turn says about each node: around its name, by attention, and as a whole."""

    def __init__(self) -> None:
        super().__init__()
        self.role, self.naming = nn.Embedding(ROLES, WIDTH), nn.Embedding(2, WIDTH)
        self.around = mlp(len(AROUND) * WIDTH, 2 * WIDTH, WIDTH)
        self.query, self.whole = nn.Linear(WIDTH, WIDTH), nn.Linear(TEXT_WIDTH, WIDTH)
        self.output = nn.Linear(3 * WIDTH + 2, WIDTH)
        self.dropout = nn.Dropout(DROPOUT)

    def forward(
        self, batch: Batch, reading: Reading, tokens: Any, nodes: Any, at: tuple[Graphs, Mentions]
    ) -> Any:
        """Indexed [perspective, turn, node, feature]."""
        graphs, mentions = at
        turns = batch.lines[:, HEADER_LINES:]
        roles = rows_of(self.role.weight, tensor(batch.roles[:, HEADER_LINES:]))
        places = token_places(reading.encoded, turns, _TURN_TOKENS)
        words = rows_of(tokens, places)
        affinity = torch.einsum("end,etld->etnl", self.query(nodes), words) / math.sqrt(WIDTH)
        attended = masked_softmax(affinity, (places != PADDING)[:, :, None]) @ words
        # A name is hidden from its own window, so that what is learnt of one thing holds for all.
        windows = rows_of(tokens, mentions.windows) * (1 - mentions.is_name[..., None])
        windows = self.dropout(windows) + self.naming(mentions.is_name) / 2
        windows = windows + roles[mentions.perspectives, mentions.turns][:, None] / 2
        around = self.around(windows.flatten(1))
        around = torch.cat([around, around.new_ones(len(around), 1)], 1)
        named = attended.new_zeros(*attended.shape[:3], WIDTH + 1).index_put(
            (mentions.perspectives, mentions.turns, mentions.nodes), around, accumulate=True
        )
        whole = self.whole(rows_of(reading.texts, tensor(turns))) + roles
        parts = [self.dropout(attended), self.dropout(whole)[:, :, None].expand_as(attended)]
        return self.output(torch.cat([named, *parts, graphs.speakers[..., None]], 3))


class ContinuousGraph(nn.Module):
    """Equation 2 of the paper, with a memory for each node, since scenes differ in their nodes."""

    def __init__(self, is_hybrid: bool) -> None:
        super().__init__()
        self._is_hybrid = is_hybrid
        self.first = nn.Sequential(mlp(WIDTH, WIDTH, WIDTH), nn.Tanh())
        self.change = mlp(2 * WIDTH, WIDTH, WIDTH)
        self.memory = nn.GRUCell(WIDTH, WIDTH)
        self.ends = nn.Linear(WIDTH, 2 * _PAIR_WIDTH)
        self.decoder = nn.Linear(_PAIR_WIDTH, len(Relation))
        places = torch.zeros(len(ORDERS), len(Relation), len(NEEDS))
        for number, order in enumerate(ORDERS):
            places[number, _NEEDS, order] = 1
        self.register_buffer("_orders", places, persistent=False)

    def forward(
        self, encode: GraphEncoder, nodes: Any, graphs: Graphs, observed: Any, is_heard: Any
    ) -> States:
        """`is_heard` marks the turns that update the memory, indexed [perspective, turn]."""
        memory = self.first(encode(nodes, graphs.edges[:, 0]))
        encodings: list[Any] = []
        beliefs = []
        for step in range(graphs.present.shape[1]):
            if step:
                change = self.change(torch.cat([encodings[-1], observed[:, step - 1]], 2))
                updated = self.memory(change.flatten(0, 1), memory.flatten(0, 1)).view_as(memory)
                changes = is_heard[:, step - 1, None] & graphs.present[:, step]
                memory = torch.where(changes[..., None], updated, memory)
            edges, belief = self._decode(memory, graphs, graphs.present[:, step])
            shown = (edges + graphs.edges[:, step]).clamp(-1, 1) if self._is_hybrid else edges
            encodings.append(encode(nodes, shown))
            beliefs.append(belief)
        return States(torch.stack(encodings, 1), torch.stack(beliefs, 1), edges)

    def _decode(self, memory: Any, graphs: Graphs, present: Any) -> tuple[Any, Any]:
        sources, targets = self.ends(memory).chunk(2, -1)
        logits = self.decoder((sources[:, :, None] + targets[:, None]).relu()).permute(0, 3, 1, 2)
        # The edges from the partner to the things at stake are its needs, and hold probabilities.
        needs = torch.einsum("erst,es,ekt->erk", logits, graphs.partners, graphs.stakes)
        belief = torch.einsum("erk,ork->eo", needs, self._orders).float().log_softmax(1)
        chances = torch.einsum("eo,ork->erk", belief.exp(), self._orders)
        believed = torch.einsum("erk,es,ekt->erst", chances, graphs.partners, graphs.stakes)
        edges = torch.where(believed > 0, believed, logits.tanh())
        return edges * (present[:, :, None] & present[:, None])[:, None], belief
