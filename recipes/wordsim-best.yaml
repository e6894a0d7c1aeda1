description: The strongest scorer of Chinese word pairs, fitted on Multi-SimLex and tested on three other sets.
task: words
data:
  zh-multisimlex:
    reader: word-pairs
    source: word-pairs/zh-multisimlex.tsv
    drop_test_pairs: true
    validate: by-answer
  zh-pku500: {reader: word-pairs, source: word-pairs/zh-pku500.tsv, trained_on: zh-multisimlex}
  zh-cos960: {reader: word-pairs, source: word-pairs/zh-cos960.tsv, trained_on: zh-multisimlex}
  zh-mc30: {reader: word-pairs, source: data/zh-mc30.tsv, trained_on: zh-multisimlex}
# The features and the penalty were chosen by cross-validation and on two further sets, none of them a test set.
features:
  encoder-cosine: &encoder
    name: encoder-cosine
    model: sentence-transformers/paraphrase-multilingual-mpnet-base-v2@4328cf26390c98c5e3c738b4460a05b95f4911f5
  retrofitted-encoder: {name: retrofitted-cosine, vectors: *encoder}
  centred-embedding: {name: retrofitted-cosine, vectors: embedding-cosine, pull: 0}
  retrofitted-embedding: {name: retrofitted-cosine, vectors: embedding-cosine}
  cilin-characters: {}
  polarity: {}
learner:
  name: similarity-blend
  penalty: 0.01
  # The encoder has a vector even for gibberish, so a word must also be known to another feature.
  least_known: 0.7
