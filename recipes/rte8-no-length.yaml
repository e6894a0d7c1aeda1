description: rte8 without the two length features, one of the experiments of its paper.
extends: rte8
without: [length]
