"""Moving a network's own weights, without the base encoder's, into and out of a bundle."""

from typing import Any

import safetensors.torch
from torch import Tensor, nn

from .bundle import FORMAT, Bundle, ModelError
from .devices import best_device
from .encoder import Encoder


def _own_weights(network: nn.Module) -> dict[str, Tensor]:
    return {
        name: value
        for name, value in network.state_dict().items()
        if "lora_" in name or not name.startswith("encoder.")
    }


def pack(network: nn.Module, encoder: Encoder, config: dict[str, Any]) -> Bundle:
    weights = {
        name: (value.half() if value.is_floating_point() else value).cpu().contiguous()
        for name, value in _own_weights(network).items()
    }
    config = {"format": FORMAT, "encoder_fingerprint": encoder.fingerprint, **config}
    return Bundle(config, safetensors.torch.save(weights))


def unpack(bundle: Bundle, network: nn.Module, encoder: Encoder) -> None:
    """Load the weights into `network` and make it ready for inference."""
    if bundle.config["format"] > FORMAT:
        raise ModelError("This model was made by a newer Aviation Eval. Upgrade to use it.")
    if bundle.config["encoder_fingerprint"] != encoder.fingerprint:
        raise ModelError(f"The encoder is not the model's own, {bundle.config['encoder']}.")
    try:
        weights = safetensors.torch.load(bundle.weights)
    except safetensors.SafetensorError as error:
        raise ModelError(f"The model's weights are damaged: {error}") from error
    expected = {name: value.shape for name, value in _own_weights(network).items()}
    if {name: value.shape for name, value in weights.items()} != expected:
        raise ModelError("The model's weights do not fit its settings.")
    network.load_state_dict(weights, strict=False)
    encoder.merge_adapter()
    network.to(best_device()).eval()
