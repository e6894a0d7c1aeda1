description: rte8 without the latent feature, one of the experiments of its paper.
extends: rte8
without: [latent-wmf]
