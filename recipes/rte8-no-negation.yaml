description: rte8 without the negation feature, one of the experiments of its paper.
extends: rte8
without: [negation]
