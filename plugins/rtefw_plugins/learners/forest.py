"""A tree ensemble."""

import numpy as np

from rtefw.plugin import Estimate, Floats, Learner, State, Training, option

_LEAF = -1


class RandomForest(Learner):
    """A random forest, for labels or for scores.

    Each split considers the square root of the number of features for labels, and a third of them for scores.
    """

    name = "random-forest"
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
        # The trees' nodes lie end to end, and a node's children are numbered from its tree's root.
        state = {
            name: np.concatenate([getattr(tree, name) for tree in trees])
            for name in ("children_left", "children_right", "feature", "threshold", "value")
        }
        roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
        return state | {"roots": roots, "has_labels": bool(training.classes)}

    def predict(self, features: Floats) -> Estimate:
        left, right = self.state["children_left"], self.state["children_right"]
        feature, threshold, value = self.state["feature"], self.state["threshold"], self.state["value"][:, 0]
        # scikit-learn chose the thresholds between single-precision values.
        rounded = features.astype(np.float32)
        total = np.zeros((len(features), value.shape[1]))
        for root in self.state["roots"]:
            nodes = np.full(len(features), root)
            while len(rows := np.flatnonzero(left[nodes] != _LEAF)):
                at = nodes[rows]
                nodes[rows] = root + np.where(
                    rounded[rows, feature[at]] <= threshold[at], left[at], right[at]
                )
            total += value[nodes]
        mean = total / len(self.state["roots"])
        return Estimate(mean.argmax(axis=1), mean) if self.state["has_labels"] else Estimate(mean[:, 0])
