description: Two features from one's own plugins, beside two that come with rtefw.
extends: quickstart
analyzer: {stem: false}
features:
  - rare-words
  - {name: alignment, similarity: shared-prefix}
  - negation
  - length-ratio
learner: logistic
