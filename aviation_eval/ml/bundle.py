"""A trained model as data: its settings, and its adapter and head weights."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

FORMAT = 1
DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"


class ModelError(Exception):
    """A model cannot be loaded. The message says why, in words for an admin."""


@dataclass(frozen=True)
class Bundle:
    config: dict[str, Any]
    weights: bytes  # safetensors, half precision

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            config = json.loads((folder / "config.json").read_bytes())
            return cls(config, (folder / "weights.safetensors").read_bytes())
        except (OSError, ValueError) as error:
            raise ModelError(f"The model in {folder} cannot be read: {error}") from error

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "weights.safetensors").write_bytes(self.weights)
        (folder / "config.json").write_text(json.dumps(self.config, indent=1) + "\n")

    @property
    def digest(self) -> str:
        config = json.dumps(self.config, sort_keys=True).encode()
        return hashlib.sha256(config + self.weights).hexdigest()
