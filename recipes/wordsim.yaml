description: Yang's (2022) hybrid beside Cilin alone and the vectors alone, fitted on MC30 and carried to three other sets.
task: words
data:
  zh-mc30:
    reader: word-pairs
    source: data/zh-mc30.tsv
    validate: [in-sample, leave-one-out]
  zh-pku500: {reader: word-pairs, source: word-pairs/zh-pku500.tsv, trained_on: zh-mc30}
  zh-cos960: {reader: word-pairs, source: word-pairs/zh-cos960.tsv, trained_on: zh-mc30}
  zh-multisimlex: {reader: word-pairs, source: word-pairs/zh-multisimlex.tsv, trained_on: zh-mc30}
features:
  rl-hybrid:
    first: cilin-depth
    # For the paper's own vectors:
    #   --set "features.rl-hybrid.second={name: embedding-cosine, vectors: Tencent_AILab_ChineseEmbedding.tar.gz}"
    second: encoder-cosine
score_parts: true
learner: identity
