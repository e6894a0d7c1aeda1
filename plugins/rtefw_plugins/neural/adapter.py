"""What fine-tuning learns: low-rank changes to a frozen network (LoRA; Hu et al. 2021), and a new head."""

import re

import torch
from torch import Tensor
from torch.nn import functional

from rtefw_plugins.networks.network import Network

# The new head starts from the NLI logits, scaled down as they would be overconfident about an answer's label.
_HEAD_SCALE = 0.3


class Adapter:
    """`NAME.down` (rank, n_inputs) and `NAME.up` (n_outputs, rank) for each adapted layer, and the head."""

    def __init__(self, weights: dict[str, Tensor]) -> None:
        self.weights = weights

    @classmethod
    def untrained(cls, network: Network, first_layer: int, rank: int, head: Tensor, seed: int) -> "Adapter":
        """With no change to the layers yet. `head` (n_outputs, n_logits) mixes the logits into outputs."""
        generator = torch.Generator().manual_seed(seed)
        weights = {}
        for name, (weight, _) in sorted(network.linears.items()):
            layer = re.search(r"\.(\d+)\.", name)
            if layer and int(layer[1]) >= first_layer:
                outputs, inputs = weight.shape
                weights[f"{name}.down"] = torch.randn(rank, inputs, generator=generator) / inputs**0.5
                weights[f"{name}.up"] = torch.zeros(outputs, rank)
        weight, _ = network.linears[network.head]
        weights[f"{network.head}.weight"] = _HEAD_SCALE * head @ weight.float().cpu()
        weights[f"{network.head}.bias"] = torch.zeros(len(head))
        return cls({name: tensor.to(weight.device) for name, tensor in weights.items()})

    def fits(self, network: Network) -> bool:
        def fit(name: str, tensor: Tensor) -> bool:
            linear, _, part = name.rpartition(".")
            if linear not in network.linears:
                return False
            return part in ("up", "bias") or tensor.shape[1] == network.linears[linear][0].shape[1]

        return all(map(fit, self.weights, self.weights.values()))

    def __call__(self, name: str, inputs: Tensor, output: Tensor) -> Tensor:
        weights = self.weights
        if f"{name}.weight" in weights:
            return functional.linear(inputs, weights[f"{name}.weight"], weights[f"{name}.bias"])
        if f"{name}.down" not in weights:
            return output
        low_rank = functional.linear(inputs, weights[f"{name}.down"]).flatten(0, -2)
        return torch.addmm(output.flatten(0, -2), low_rank, weights[f"{name}.up"].T).view(output.shape)
