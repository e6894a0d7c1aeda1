description: The 2-way task of rte8. Its ablation is the paper's last table, each feature left out, on the test sets.
extends: rte8
ways: [2]
ablation: {modes: [leave-one-out], on: test, search: again}
