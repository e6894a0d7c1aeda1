"""No learning at all."""

from rtefw.plugin import Estimate, Floats, Learner, RtefwError, State, Training


class Identity(Learner):
    """Takes the recipe's one feature as the score, and learns nothing."""

    name = "identity"
    predicts = ("scores",)
    needs_training = False
    accepts_unknown = True

    def fit(self, training: Training) -> State:
        if (columns := training.features.shape[1]) != 1:
            raise RtefwError(
                f"The learner 'identity' takes one column, but the features have {columns}. "
                "Keep one feature, or combine them with --set learner=ridge."
            )
        return {}

    def predict(self, features: Floats) -> Estimate:
        return Estimate(features[:, 0])
