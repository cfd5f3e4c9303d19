"""Finding the base encoder: in a folder, in the Hugging Face cache, or by downloading it."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download, try_to_load_from_cache
from huggingface_hub.utils.tqdm import tqdm

from .bundle import ModelError

logger = logging.getLogger(__name__)
# The weights come last, so finding them in the cache means that the rest is there too.
FILES = ("config.json", "tokenizer_config.json", "tokenizer.json", "model.safetensors")


def encoder_folder(name: str, on_progress: Callable[[int], None] | None = None) -> str:
    """The local folder of the encoder `name`. Only a first use touches the network."""
    if Path(name).is_dir():
        return name
    if Path(name).is_absolute():
        raise ModelError(f"The encoder folder {name} does not exist.")

    class Progress(tqdm):
        received = 0.0

        def update(self, n: float | None = 1) -> Any:
            self.received += n or 0
            if on_progress and self.total:
                on_progress(int(100 * self.received / self.total))
            return super().update(n)

    try:
        cached = [try_to_load_from_cache(name, file) for file in FILES]
        if all(isinstance(path, str) for path in cached):
            return str(Path(str(cached[-1])).parent)
        logger.info("Downloading the encoder %s. This happens once.", name)
        paths = [hf_hub_download(name, file, tqdm_class=Progress) for file in FILES]
    except Exception as error:
        raise ModelError(
            f"The encoder {name} could not be downloaded ({type(error).__name__}). Connect to "
            "huggingface.co, or set AVIATION_EVAL_ENCODER to a folder that holds it."
        ) from error
    return str(Path(paths[-1]).parent)
