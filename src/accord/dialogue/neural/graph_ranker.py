"""The paper's action selector, steps 4 to 8: graph and text, fused by attention, then scored."""

from typing import Any

import torch
from torch import nn

from accord.dialogue.neural.baselines import Output
from accord.dialogue.neural.batches import Batch, padded, rows_of, tensor
from accord.dialogue.neural.encoder import TextEncoder
from accord.dialogue.neural.graph_batches import FEATURES, Graphs, graphs_of, mentions_of, named_by
from accord.dialogue.neural.mental_state import ContinuousGraph, Observer, States
from accord.dialogue.neural.rgcn import GraphEncoder
from accord.dialogue.neural.text_layers import (
    DROPOUT,
    TEXT_WIDTH,
    WIDTH,
    Reader,
    Reading,
    Tokens,
    masked_mean,
    masked_softmax,
    mlp,
)


class BidirectionalAttention(nn.Module):
    """Seo et al.'s, in the form of Yu et al. Each side gets a summary in the light of the other."""

    def __init__(self) -> None:
        super().__init__()
        self.product = nn.Parameter(torch.full((WIDTH,), WIDTH**-0.5))
        self.alone = nn.ModuleList(nn.Linear(WIDTH, 1, bias=False) for _ in range(2))
        self.fuse = nn.ModuleList(nn.Linear(4 * WIDTH, 2 * WIDTH) for _ in range(2))

    def forward(self, words: Any, is_word: Any, nodes: Any, is_node: Any) -> Any:
        # Words outnumber nodes, so the weights are applied to the nodes.
        affinity = (nodes * self.product + self.alone[0].weight) @ words.mT + self.alone[1](nodes)
        to_nodes = masked_softmax(affinity, is_node[..., None], 1).mT
        to_words = masked_softmax(affinity, is_word[:, None])
        of_nodes, of_words = to_nodes @ nodes, to_words @ words
        sides = (
            (words, of_nodes, to_nodes @ of_words, is_word),
            (nodes, of_words, to_words @ of_nodes, is_node),
        )
        summaries = [
            masked_mean(fuse(torch.cat([own, other, own * other, own * back], 2)).relu(), mask)
            for fuse, (own, other, back, mask) in zip(self.fuse, sides, strict=True)
        ]
        return torch.cat(summaries, 1)


class NamedNodes(nn.Module):
    """Scores a candidate by the nodes that it names, against those that the last turn named.

    With attention and pooling alone, a model stayed at chance on who holds what.
    """

    def __init__(self) -> None:
        super().__init__()
        self.norm, self.query = (
            nn.LayerNorm(WIDTH),
            nn.Linear(WIDTH + TEXT_WIDTH, WIDTH, bias=False),
        )
        # It adds nothing until it is trained, so a checkpoint that lacks it keeps its scores.
        nn.init.zeros_(self.query.weight)

    def forward(self, nodes: Any, contexts: Any, by_turn: Any, by_candidates: Any) -> Any:
        nodes = self.norm(nodes)
        query = self.query(torch.cat([(by_turn @ nodes)[:, 0], contexts], 1))
        return (by_candidates @ (nodes @ query[..., None]))[..., 0] / WIDTH**0.5


class GraphRanker(nn.Module):
    def __init__(self, encoder: TextEncoder, mode: str) -> None:
        super().__init__()
        self._mode = mode
        self.encoder, self.reader = encoder, Reader(encoder.width)
        self.tokens = Tokens(encoder.width)
        self.node_text, self.node_features = (
            nn.Linear(TEXT_WIDTH, WIDTH),
            nn.Linear(FEATURES, WIDTH),
        )
        self.graph_encoder = GraphEncoder()
        if mode != "discrete":
            self.observer, self.continuous = Observer(), ContinuousGraph(mode == "hybrid")
        self.aggregator = BidirectionalAttention()
        self.context = nn.Sequential(nn.Dropout(DROPOUT), nn.Linear(4 * WIDTH, TEXT_WIDTH))
        self.scorer = mlp(2 * TEXT_WIDTH, WIDTH, 1)
        # It comes last, since a stored optimiser knows weights by their place.
        self.named_nodes = NamedNodes()

    def forward(self, batch: Batch) -> Output:
        encoded = self.encoder(list(batch.texts))
        reading, tokens, graphs = (
            self.reader(batch, encoded),
            self.tokens(encoded),
            graphs_of(batch),
        )
        states = self._states(batch, reading, tokens, graphs)
        at = tensor(batch.owners), tensor(batch.steps)
        words = self.tokens.latest(batch, encoded, tokens)
        nodes = states.nodes[at]
        fused = self.aggregator(*words, nodes, graphs.present[at])
        contexts = reading.contexts + self.context(fused)
        pairs = torch.cat([contexts[:, None].expand_as(reading.candidates), reading.candidates], 2)
        scores = reading.match(contexts) + self.scorer(pairs)[..., 0]
        scores = scores + self.named_nodes(nodes, contexts, *named_by(batch, nodes.shape[1]))
        return Output(scores, states.orders, states.edges)

    def _states(self, batch: Batch, reading: Reading, tokens: Any, graphs: Graphs) -> States:
        nodes = self.node_text(rows_of(reading.texts, graphs.texts))
        nodes = nodes + 4 * self.node_features(graphs.features)
        if self._mode == "discrete":
            # Most turns change no edge, and keep the encoding of the step before.
            is_new = torch.ones_like(graphs.present[..., 0])
            is_new[:, 1:] = (graphs.edges[:, 1:] != graphs.edges[:, :-1]).flatten(2).any(2)
            encodings = self.graph_encoder(nodes[is_new.nonzero()[:, 0]], graphs.edges[is_new])
            return States(encodings[is_new.flatten().cumsum(0).view_as(is_new) - 1])
        mentions = mentions_of(batch, self.encoder, reading.encoded)
        observed = self.observer(batch, reading, tokens, nodes, (graphs, mentions))
        heard = [
            [self._mode == "continuous" or turn.task != "action" for turn in perspective.turns]
            for perspective in batch.perspectives
        ]
        states: States = self.continuous(
            self.graph_encoder, nodes, graphs, observed, tensor(padded(heard)) == 1
        )
        return states
