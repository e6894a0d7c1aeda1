"""Training an adapter, with checkpoints to resume from."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from rtefw.plugin import progress
from rtefw_plugins.networks.hub import NETWORKS
from rtefw_plugins.networks.network import Encoded, Tokens
from rtefw_plugins.neural.classifier import Adapter, Classifier

_ROWS_PER_STEP = 16
_STEPS_SORTED_TOGETHER = 16
_WARM_UP = 0.06
_SECONDS_BETWEEN_CHECKPOINTS = 30
_MOST_BYTES_KEPT = 2**31


@dataclass
class Trainer:
    classifier: Classifier
    adapter: Adapter
    rows: Sequence[Encoded]
    targets: Tensor
    """For each row of tokens, its score, or for each label whether the gold allows it."""
    first_layer: int
    epochs: int
    rate: float
    seed: int

    def __post_init__(self) -> None:
        weights = [weight.requires_grad_() for weight in self.adapter.weights.values()]
        self._optimiser = torch.optim.AdamW(weights, self.rate)
        self._frozen_states: dict[int, Tensor] = {}
        self._bytes_kept = 0

    def train(self, key: str) -> None:
        """Train the adapter in place, with checkpoints cached under `key`. Resuming changes nothing."""
        steps = self._steps()
        done, saved_at = self._restore(key), time.monotonic()
        if done == len(steps):
            return
        with progress.task(f"Fine-tuning on {len(self.rows):,} pairs", len(steps)) as advance:
            advance(done)
            for number, rows in enumerate(steps[done:], done + 1):
                share = number / (len(steps) + 1)
                self._step(rows, self.rate * min(share / _WARM_UP, (1 - share) / (1 - _WARM_UP)))
                if number == len(steps) or time.monotonic() - saved_at >= _SECONDS_BETWEEN_CHECKPOINTS:
                    self._save(key, number)
                    saved_at = time.monotonic()
                advance(1)

    def _steps(self) -> list[list[int]]:
        """The rows of each step: at random, but of similar length, so that little is spent on padding."""
        generator = np.random.default_rng(self.seed)
        lengths = np.array([len(row.ids) for row in self.rows])
        steps = []
        for _ in range(self.epochs):
            order = generator.permutation(len(lengths))
            pool = np.arange(len(order)) // (_ROWS_PER_STEP * _STEPS_SORTED_TOGETHER)
            order = order[np.lexsort((lengths[order], pool))]
            starts = generator.permutation(np.arange(0, len(order), _ROWS_PER_STEP))
            steps += [order[start : start + _ROWS_PER_STEP].tolist() for start in starts]
        return steps

    def _step(self, rows: list[int], rate: float) -> None:
        tokens = self.classifier.tokens([self.rows[row] for row in rows])
        with self.classifier.in_precision():
            states = self._frozen(rows, tokens)
            outputs = self.classifier.network.above(tokens, states, self.first_layer, self.adapter)
        self._optimiser.zero_grad()
        _loss(outputs.float(), self.targets[rows]).backward()
        torch.nn.utils.clip_grad_norm_(self.adapter.weights.values(), 1)
        self._optimiser.param_groups[0]["lr"] = rate
        self._optimiser.step()

    def _frozen(self, rows: list[int], tokens: Tokens) -> Tensor:
        """What the layers below the adapter give. It never changes, so later epochs reuse it."""
        if all(row in self._frozen_states for row in rows):
            return pad_sequence([self._frozen_states[row] for row in rows], True).float()
        with torch.no_grad():
            states = self.classifier.network.below(tokens, self.first_layer).half()
        if self._bytes_kept < _MOST_BYTES_KEPT:
            self._bytes_kept += states.nbytes
            self._frozen_states |= {row: states[at, : len(self.rows[row].ids)] for at, row in enumerate(rows)}
        return states.float()

    def _save(self, key: str, done: int) -> None:
        arrays = {}
        for name, weight in self.adapter.weights.items():
            parts = {"weight": weight, **self._optimiser.state[weight]}
            arrays[name] = {part: tensor.numpy(force=True) for part, tensor in parts.items()}
        NETWORKS.put(key, {"done": done, "arrays": arrays})

    def _restore(self, key: str) -> int:
        """Load the checkpoint, if there is one, and give the number of steps that it has taken."""
        if (checkpoint := NETWORKS.get(key)) is None:
            return 0
        state = {}
        for number, (name, weight) in enumerate(self.adapter.weights.items()):
            state[number] = {part: torch.tensor(array) for part, array in checkpoint["arrays"][name].items()}
            weight.detach().copy_(state[number].pop("weight"))
        self._optimiser.load_state_dict(self._optimiser.state_dict() | {"state": state})
        return checkpoint["done"]


def _loss(outputs: Tensor, targets: Tensor) -> Tensor:
    if targets.dtype != torch.bool:
        return torch.nn.functional.mse_loss(outputs, targets)
    return -outputs.log_softmax(-1).masked_fill(~targets, -torch.inf).logsumexp(-1).mean()
