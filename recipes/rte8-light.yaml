description: The strongest system on RTE-8 that a plain install can run. It needs no parser and no torch.
extends: rte8
text: answer
analyzer: {name: english, drop_stop_words: false}
references: max
parser: null
features: [light, graded-peers, related-peers]
checks: [checks]
# Chosen by cross-validation: the balance finds more contradictions, at the same accuracy.
learner: {name: boosting, balance: 0.2}
