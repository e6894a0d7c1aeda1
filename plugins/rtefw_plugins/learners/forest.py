"""A tree ensemble."""

from rtefw.plugin import Estimate, Floats, Learner, State, Training, option
from rtefw_plugins.learners.trees import packed, summed_leaves


class RandomForest(Learner):
    """A random forest, for labels or for scores.

    Each split considers the square root of the number of features for labels, and a third of them for scores.
    """

    name = "random-forest"
    version = 2
    predicts = ("labels", "scores")
    requires = ("scikit-learn",)

    trees: int = option(200, "The number of trees.", ge=1)
    leaf_size: int = option(3, "The fewest training pairs in a leaf.", ge=1)

    def fit(self, training: Training) -> State:
        from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

        forest = RandomForestClassifier() if training.classes else RandomForestRegressor(max_features=1 / 3)
        forest.set_params(
            n_estimators=self.trees, min_samples_leaf=self.leaf_size, random_state=training.seed
        )
        trees = [estimator.tree_ for estimator in forest.fit(training.features, training.target).estimators_]
        shares = [tree.value[:, 0] / len(trees) for tree in trees]
        return {"trees": packed(trees, shares), "has_labels": bool(training.classes)}

    def predict(self, features: Floats) -> Estimate:
        mean = summed_leaves(self.state["trees"], features)
        return Estimate(mean.argmax(axis=1), mean) if self.state["has_labels"] else Estimate(mean[:, 0])
