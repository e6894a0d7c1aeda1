description: grader-light on folds cut by question, with a short fixed training, for choosing features quickly.
extends: grader-light
use_test_splits: false
data:
  beetle: {validate: by-question}
  scientsbank: {validate: by-question}
  quiz: {validate: by-question}
  near-misses: {validate: by-question}
learner: {rounds: 100, rate: 0.15, temperature: 1}
ablation:
  modes: [add-one-in, leave-one-out]
  base: [term-overlap]
  metric: weighted_f1
