"""scikit-learn's decision trees as plain arrays, and the sum of their leaves for any rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rtefw.plugin import Floats, State

_LEAF = -1
_NODES_AT_ONCE = 2**16


def packed(trees: Sequence[Any], values: Sequence[Floats]) -> State:
    """The nodes of these `tree_` objects end to end, each with its row of `values`."""
    roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
    children = np.vstack(
        [
            np.column_stack([tree.children_left, tree.children_right]) + root
            for tree, root in zip(trees, roots, strict=True)
        ]
    )
    is_leaf = np.concatenate([tree.children_left == _LEAF for tree in trees])
    # A leaf leads to itself, so that all trees can be walked in step.
    children[is_leaf] = np.flatnonzero(is_leaf)[:, None]
    return {
        "roots": roots,
        "depth": max(tree.max_depth for tree in trees),
        "children": children.astype(np.int32),
        "feature": np.concatenate([tree.feature for tree in trees]).clip(0).astype(np.int32),
        "threshold": np.concatenate([tree.threshold for tree in trees]),
        "value": np.vstack(values),
    }


def summed_leaves(trees: State, features: Floats) -> Floats:
    roots, children, feature = trees["roots"], trees["children"].ravel(), trees["feature"]
    # scikit-learn compares values in single precision.
    blocks = np.array_split(features.astype(np.float32), len(features) * len(roots) // _NODES_AT_ONCE + 1)
    sums = []
    for block in blocks:
        nodes, row_starts = roots[:, None], np.arange(len(block)) * block.shape[1]
        for _ in range(max(trees["depth"], 1)):
            goes_right = block.take(row_starts + feature.take(nodes)) > trees["threshold"].take(nodes)
            nodes = children.take(2 * nodes + goes_right)
        sums.append(trees["value"].take(nodes, axis=0).sum(axis=0))
    return np.vstack(sums)
