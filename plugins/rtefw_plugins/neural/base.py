"""What the extractors on an NLI model share."""

from typing import TYPE_CHECKING, Literal

from rtefw.plugin import Extractor, option
from rtefw_plugins.networks.hub import OnPretrainedModel
from rtefw_plugins.networks.store import Store
from rtefw_plugins.neural.passages import TextSplitter

if TYPE_CHECKING:
    from rtefw_plugins.neural.classifier import Classifier

XSMALL = "cross-encoder/nli-deberta-v3-xsmall@a150876415327c80daeff35ca6f68f5ed8cf5c24"


class OnNliModel(OnPretrainedModel, Extractor):
    groups = ("neural",)
    # In bfloat16. In float32 values agree to 1e-4.
    tolerance = 0.5

    model: str = option(
        XSMALL, "An NLI model: its folder, or its name on the hub with an optional @revision."
    )
    precision: Literal["auto", "float32", "bfloat16"] = option(
        "auto", "`auto` is bfloat16 where the processor has it, which is much faster."
    )
    question_tokens: int = option(32, "How much of the question's end is read with the answer.", ge=0, le=48)

    @property
    def _classifier(self) -> "Classifier":
        from rtefw_plugins.neural.classifier import load_classifier

        return load_classifier(self._files, self.precision)

    def _cutter(self, passage_tokens: int) -> TextSplitter:
        return TextSplitter(self._classifier.tokenizer, passage_tokens, self.question_tokens)

    def _store(self, *variant: str) -> Store:
        precision = str(self._classifier.dtype).removeprefix("torch.")
        return Store("-".join([self.name, str(self.version), self._files.fingerprint, precision, *variant]))
