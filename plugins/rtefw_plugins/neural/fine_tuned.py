"""The `fine-tuned-nli` extractor."""

from functools import cached_property, partial
from itertools import accumulate, chain, pairwise
from typing import TYPE_CHECKING

import numpy as np

from rtefw.plugin import Batch, Floats, LearnsFrom, Pair, RtefwError, State, digest_value, option
from rtefw_plugins.networks.hub import NETWORKS
from rtefw_plugins.neural.nli import OnNliModel
from rtefw_plugins.neural.passages import Inference, closest_first, pairings, with_question

if TYPE_CHECKING:
    from rtefw_plugins.neural.classifier import Adapter

_PASSAGE_TOKENS = 200
# The first weights of each label in the new head, on entailment, neutral and contradiction.
_STARTS = {
    "correct": (1, 0, 0),
    "partially_correct_incomplete": (0.4, 0.6, 0),
    "contradictory": (0, 0.3, 0.7),
    "irrelevant": (0, 0.9, 0.1),
    "non_domain": (0, 0.5, 0.5),
}
_SCORE_START = (0.5, -0.25, -0.25)


class FineTunedNli(OnNliModel):
    """An NLI model fine-tuned on the run's own answers: the log probability of each label, or the score.

    It reads the end of the question and the answer against the reference that is closest in wording. A long
    text is read in passages, whose outputs are averaged. The gold label `incorrect` allows any label but
    `correct` that the data does not otherwise use, so one model serves 2, 3 and 5 ways.

    Training adds low-rank matrices to the top layers (LoRA) and a new head, on CUDA where there is one. The
    model's own weights stay frozen and are not saved. A run that was interrupted resumes from its checkpoint
    in the cache. It is fitted once, less a held-out part on which the learner `blend` weighs it.
    """

    name = "fine-tuned-nli"
    costly = True

    labels: tuple[str, ...] = option(tuple(_STARTS), "The labels of the data. For scores, give none.")
    layers: int = option(12, "How many layers to adapt, from the top.", ge=1)
    rank: int = option(8, "The rank of the change to each linear map.", ge=1)
    epochs: int = option(2, "How many times to go through the data.", ge=1)
    rate: float = option(1e-3, "AdamW's learning rate at its peak.", gt=0)
    seed: int = option(0, "Seeds the first weights and the order of the pairs.", ge=0)

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(f"{self.name}.{label}" for label in self.column_labels)

    @property
    def column_labels(self) -> tuple[str, ...]:
        return self.labels or ("score",)

    @property
    def learns_from(self) -> LearnsFrom:
        return LearnsFrom.LABELS

    def fit(self, batch: Batch) -> State:
        import torch

        from rtefw_plugins.neural.classifier import Adapter
        from rtefw_plugins.neural.training import Trainer

        gold = self._gold([batch.pairs[span.start] for span in batch.spans])
        classifier, inputs = self._classifier, self._inputs(batch)
        scale = (0.0, 1.0) if self.labels else (gold.mean(), gold.std() or 1.0)
        gold = gold if self.labels else ((gold - scale[0]) / scale[1]).astype(np.float32)
        targets = gold.repeat(list(map(len, inputs)), axis=0)
        rows = classifier.encode(list(chain.from_iterable(inputs)))

        first_layer = max(classifier.network.depth - self.layers, 0)
        starts = [_STARTS.get(label, (0, 0, 0)) for label in self.labels] or [_SCORE_START]
        head = torch.zeros(len(starts), len(classifier.network.linears[classifier.network.head][0]))
        head[:, classifier.relations] = torch.tensor(starts, dtype=head.dtype)
        adapter = Adapter.untrained(classifier.network, first_layer, self.rank, head, self.seed)
        key = digest_value([self.spec() | {"model": self._files.fingerprint}, self.version, rows, targets])
        wanted = torch.from_numpy(targets).to(classifier.device)
        Trainer(classifier, adapter, rows, wanted, first_layer, self.epochs, self.rate, self.seed).train(key)
        tensors = {name: weight.detach().half().cpu().numpy() for name, weight in adapter.weights.items()}
        return {"tensors": tensors, "scale": scale}

    def extract(self, batch: Batch) -> Floats:
        inputs = self._inputs(batch)
        wanted = list(chain.from_iterable(inputs))
        run = partial(self._classifier.logits, adapt=self._adapter)
        found = NETWORKS.vectors(
            [*self._cache_key(), self._digest], wanted, run, "Running the fine-tuned model"
        )
        passages = np.array([found[inference] for inference in wanted], float)
        spans = pairwise(accumulate(map(len, inputs), initial=0))
        outputs = np.array([passages[start:end].mean(axis=0) for start, end in spans])
        outputs = outputs.reshape(-1, len(self.columns)) * self.state["scale"][1] + self.state["scale"][0]
        if self.labels:
            outputs -= np.logaddexp.reduce(outputs, axis=1, keepdims=True)
        return batch.spread(outputs)

    def _inputs(self, batch: Batch) -> list[list[Inference]]:
        """For each pair, the passages of its answer with those of its closest reference."""
        splitter = self._splitter(_PASSAGE_TOKENS)
        inputs = []
        for span in batch.spans:
            answer, question = batch.answers[span.start], splitter.question_end(batch.questions[span.start])
            reference, *_ = closest_first(answer, batch.hypotheses[span])
            premises = [with_question(question, passage) for passage in splitter.passages(answer)]
            inputs.append(list(chain(*pairings(premises, splitter.passages(reference)))))
        return inputs

    def _gold(self, pairs: list[Pair]) -> np.ndarray:
        """Whether each pair's gold allows each label, of shape (n_pairs, n_labels), or its score."""
        used = {pair.gold for pair in pairs}
        allowed: dict[object, list[bool]] = {
            gold: [label == gold for label in self.labels] for gold in self.labels
        }
        if any(unused := [label != "correct" and label not in used for label in self.labels]):
            allowed.setdefault("incorrect", unused)
        if "incorrect" in used - allowed.keys():
            allowed["incorrect"] = [label != "correct" for label in self.labels]
        for pair in pairs:
            if pair.gold not in allowed and (self.labels or isinstance(pair.gold, str)):
                raise RtefwError(
                    f"{pair.place}: '{pair.gold}' is not among the `labels` of '{self.name}'. "
                    "List the data's labels there, or none for scores."
                )
        return np.array([allowed.get(pair.gold, [pair.gold]) for pair in pairs])

    @cached_property
    def _adapter(self) -> "Adapter":
        import torch

        from rtefw_plugins.neural.classifier import Adapter

        tensors, device = self.state["tensors"], self._classifier.device
        adapter = Adapter({name: torch.tensor(tensors[name], device=device).float() for name in tensors})
        if not adapter.fits(self._classifier.network):
            raise RtefwError(f"{self.model}: '{self.name}' was trained on another model. Train it again.")
        return adapter

    @cached_property
    def _digest(self) -> str:
        return digest_value(dict(sorted(self.state["tensors"].items())))[:16]
