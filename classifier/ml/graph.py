"""The label graph, and the GCN that turns it into one vector for each behaviour."""

from collections.abc import Iterable, Sequence, Set

import torch
from torch import Tensor, nn

MIN_SHARED_COMMENTS = 3
MIN_LIFT = 1.5
SIMILAR_NEIGHBOURS = 3
NEIGHBOUR_WEIGHT = 0.3


def label_graph(codes: Sequence[str], label_sets: Iterable[Set[str]], meanings: Tensor) -> Tensor:
    """D^-1/2 A D^-1/2, linking behaviours that are written together or described alike."""
    present = torch.tensor([[float(code in labels) for code in codes] for labels in label_sets])
    together = present.T @ present
    counts = together.diagonal().clamp(min=1)
    # Lift, and not the raw count: the commonest behaviours meet everything by chance.
    lift = together * len(present) / counts.outer(counts)
    edges = (together >= MIN_SHARED_COMMENTS) & (lift >= MIN_LIFT)
    unit = nn.functional.normalize(meanings)
    nearest = (unit @ unit.T).topk(min(SIMILAR_NEIGHBOURS + 1, len(codes))).indices
    similar = torch.zeros_like(edges).scatter(1, nearest, True)
    adjacency = (edges.float() + (similar | similar.T).float()) * NEIGHBOUR_WEIGHT / 2
    adjacency.fill_diagonal_(1)
    scale = adjacency.sum(1).rsqrt()
    return adjacency * scale.outer(scale)


class LabelGCN(nn.Module):
    meanings: Tensor
    graph: Tensor

    def __init__(self, labels: int, encoder_width: int, width: int, layers: int = 3) -> None:
        super().__init__()
        self.register_buffer("meanings", torch.zeros(labels, encoder_width))
        self.register_buffer("graph", torch.eye(labels))
        self.project = nn.Linear(encoder_width, width)
        self.layers = nn.ModuleList(nn.Linear(width, width) for _ in range(layers))
        self.norm = nn.LayerNorm(width)

    def forward(self) -> Tensor:
        vectors = self.project(self.meanings)
        for layer in self.layers:
            # Without the residual, three layers blur neighbouring behaviours into one.
            vectors = vectors + torch.relu(self.graph @ layer(vectors))
        return self.norm(vectors)
