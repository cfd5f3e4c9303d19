"""The training loop that both models use."""

import logging
import random
import time
from collections.abc import Callable, Sequence, Sized
from dataclasses import dataclass
from typing import TypeVar

import torch
from torch import Tensor, nn

from .batching import batches_by_length
from .devices import has_fast_bfloat16, mixed_precision
from .encoder import Encoder

logger = logging.getLogger(__name__)
Item = TypeVar("Item", bound=Sized)
WARM_UP = 0.06


@dataclass(frozen=True)
class Schedule:
    epochs: int
    adapter_rate: float = 6e-4
    head_rate: float = 1.5e-3
    batch_tokens: int = 900
    seed: int = 0


def fit(
    network: nn.Module,
    draw_epoch: Callable[[random.Random], Sequence[Item]],
    loss_of: Callable[[list[Item]], Tensor],
    schedule: Schedule,
    after_epoch: Callable[[], None] = lambda: None,
) -> list[float]:
    """Train `network` on freshly drawn examples each epoch. Return each epoch's mean loss.

    Afterwards the network runs only under `mixed_precision`. Pack and load it for ordinary use.
    """
    rng = random.Random(schedule.seed)
    device = next(network.parameters()).device
    trained = {name: value for name, value in network.named_parameters() if value.requires_grad}
    rates = (schedule.adapter_rate, schedule.head_rate)
    optimizer = torch.optim.AdamW(
        [
            {"params": [value for name, value in trained.items() if "lora_" in name]},
            {"params": [value for name, value in trained.items() if "lora_" not in name]},
        ],
        fused=True,
    )
    for module in network.modules():
        if isinstance(module, Encoder):
            module.prepare_for_training(has_fast_bfloat16(device))

    losses = []
    for epoch in range(schedule.epochs):
        started = time.monotonic()
        items = draw_epoch(rng)
        batches = batches_by_length([len(item) for item in items], schedule.batch_tokens)
        rng.shuffle(batches)
        network.train()
        total = 0.0
        for step, batch in enumerate(batches):
            done = (epoch + (step + 0.5) / len(batches)) / schedule.epochs
            for group, rate in zip(optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
            with mixed_precision(device):
                loss = loss_of([items[index] for index in batch])
            loss.backward()
            nn.utils.clip_grad_norm_(trained.values(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            total += loss.item()
        losses.append(total / len(batches))
        seconds = time.monotonic() - started
        logger.info(
            "Epoch %d/%d: loss %.3f, %.0f s", epoch + 1, schedule.epochs, losses[-1], seconds
        )
        network.eval()
        with mixed_precision(device):
            after_epoch()
    return losses
