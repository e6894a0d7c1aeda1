description: The PASCAL RTE-1, 2 and 3 challenges, each trained on its own development set.
task: classification
data:
  rte1: {reader: {name: pascal-xml, challenge: 1}, source: rte}
  rte2: {reader: {name: pascal-xml, challenge: 2}, source: rte}
  rte3: {reader: {name: pascal-xml, challenge: 3}, source: rte}
analyzer: {name: english, drop_stop_words: true}
features:
  - light
  - {name: alignment, similarity: wordnet, threshold: 1}
learner: logistic
