description: rte8 scored on its training data alone, with C and gamma fixed, for choosing options quickly.
extends: rte8
use_test_splits: false
data:
  beetle: {validate: [by-answer, by-question]}
  scientsbank: {validate: [by-answer, by-question]}
learner: {c: 8, gamma: 0.125, sharpness: 1}
