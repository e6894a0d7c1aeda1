description: The five measures on Cilin, on four rated sets. Peng's, the best on Multi-SimLex, is the model `cilin`.
task: words
data:
  zh-multisimlex: {reader: word-pairs, source: word-pairs/zh-multisimlex.tsv}
  zh-mc30: {reader: word-pairs, source: data/zh-mc30.tsv, trained_on: zh-multisimlex}
  zh-pku500: {reader: word-pairs, source: word-pairs/zh-pku500.tsv, trained_on: zh-multisimlex}
  zh-cos960: {reader: word-pairs, source: word-pairs/zh-cos960.tsv, trained_on: zh-multisimlex}
features: cilin-peng
baselines: [cilin-depth, cilin-tian, cilin-zhu, cilin-chen]
learner: identity
# Nothing is trained on ratings, so there are only test sets.
ablation: {on: test}
