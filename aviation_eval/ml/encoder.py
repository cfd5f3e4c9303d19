"""The base encoder with its LoRA adapter. It reads text of any length."""

import hashlib
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import torch
import transformers
from peft import LoraConfig, inject_adapter_in_model
from peft.tuners.lora import LoraLayer
from safetensors import SafetensorError
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from .bundle import ModelError
from .text import Rewritten

WINDOW = 254
OVERLAP = 96

# The vocabulary table is two thirds of the encoder and is never trained, so models share it.
_vocabularies: WeakValueDictionary[str, nn.Module] = WeakValueDictionary()


class Tokens(NamedTuple):
    ids: list[int]
    ranges: list[tuple[int, int]]  # in the source text


def windows(length: int) -> list[tuple[int, slice]]:
    """Cover `length` tokens with overlapping windows: each one's start, and the part to keep."""
    starts = range(0, max(length - OVERLAP, 1), WINDOW - OVERLAP)
    # Most of the overlap goes to the left, where a heading would be.
    left = OVERLAP * 3 // 4
    return [
        (
            start,
            slice(
                left if start else 0,
                length - start if start == starts[-1] else WINDOW - OVERLAP + left,
            ),
        )
        for start in starts
    ]


class Encoder(nn.Module):
    def __init__(self, folder: str, rank: int, layers: int | None = None) -> None:
        super().__init__()
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            self.tokenizer = _tokenizer(folder)
            self.model = _frozen_model(folder, layers)
        except (OSError, ValueError, SafetensorError) as error:
            raise ModelError(f"The encoder in {folder} cannot be loaded: {error}") from error
        self.width: int = self.model.config.hidden_size
        # An adapter fits any encoder of the same shape, but means nothing on another one.
        sample = self.model.encoder.layer[0].output.dense.weight[:8]
        self.fingerprint = hashlib.sha256(sample.half().numpy().tobytes()).hexdigest()[:16]
        self.model.set_input_embeddings(
            _vocabularies.setdefault(folder, self.model.get_input_embeddings())
        )
        if rank:
            adapter = LoraConfig(r=rank, lora_alpha=32, target_modules="all-linear")
            inject_adapter_in_model(adapter, self.model)
            for _, layer in self._adapted_layers():
                layer.cast_input_dtype_enabled = False

    def _adapted_layers(self) -> list[tuple[str, LoraLayer]]:
        return [item for item in self.model.named_modules() if isinstance(item[1], LoraLayer)]

    def prepare_for_training(self, half: bool) -> None:
        if self.model.device.type == "cpu":
            # The fused kernel's backward pass is slow on short texts: a fifth of a step.
            self.model.set_attn_implementation("eager")
        for module in self.model.modules():
            # Autocast would convert the frozen weights again at every step.
            if half and isinstance(module, nn.Linear) and not module.weight.requires_grad:
                module.bfloat16()

    def merge_adapter(self) -> None:
        """Fold the adapter into the base weights, for inference."""
        for name, layer in self._adapted_layers():
            layer.merge()
            self.model.set_submodule(name, layer.get_base_layer())

    def tokenize(self, texts: Sequence[Rewritten]) -> list[Tokens]:
        if not texts:
            return []
        encoded = self.tokenizer(
            [text.text for text in texts],
            add_special_tokens=False,
            split_special_tokens=True,
            return_offsets_mapping=True,
            return_attention_mask=False,
        )
        return [
            Tokens(ids, [_source_range(text, *offset) for offset in offsets])
            for text, ids, offsets in zip(
                texts, encoded["input_ids"], encoded["offset_mapping"], strict=True
            )
        ]

    def forward(self, sequences: Sequence[Sequence[int]]) -> Tensor:
        """One vector for each token, padded to the longest sequence."""
        first, last = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        plans = [windows(len(ids)) for ids in sequences]
        rows = [
            torch.tensor([first, *ids[start : start + WINDOW], last])
            for ids, plan in zip(sequences, plans, strict=True)
            for start, _ in plan
        ]
        padded = pad_sequence(rows, batch_first=True, padding_value=self.tokenizer.pad_token_id)
        mask = length_mask([len(row) for row in rows], self.model.device)
        hidden = self.model(padded.to(self.model.device), attention_mask=mask).last_hidden_state
        if len(rows) == len(sequences):
            return hidden[:, 1:-1]
        remaining = iter(hidden[:, 1:])
        stitched = [torch.cat([next(remaining)[keep] for _, keep in plan]) for plan in plans]
        return pad_sequence(stitched, batch_first=True)


@cache
def _tokenizer(folder: str) -> Any:
    return transformers.AutoTokenizer.from_pretrained(folder)


def _frozen_model(folder: str, layers: int | None) -> Any:
    # Dropout inside the encoder is a large share of a training step on a CPU.
    config = transformers.AutoConfig.from_pretrained(
        folder, hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0
    )
    config.num_hidden_layers = min(layers or config.num_hidden_layers, config.num_hidden_layers)
    model = transformers.AutoModel.from_pretrained(folder, config=config, dtype=torch.float32)
    model.pooler = None
    return model.requires_grad_(False)


def length_mask(lengths: Sequence[int], device: torch.device) -> Tensor:
    positions = torch.arange(max(lengths), device=device)
    return positions < torch.tensor(lengths, device=device)[:, None]


def _source_range(text: Rewritten, start: int, end: int) -> tuple[int, int]:
    while start < end - 1 and text.text[start] == " ":
        start += 1
    start = min(start, len(text.text) - 1)
    return text.source_range(start, max(end, start + 1))
