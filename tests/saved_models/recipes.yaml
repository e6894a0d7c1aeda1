# How each saved model here was trained. add_missing.py writes the tables and gives each its data.
labels:
  boosting-forests:
    ways: 3
    features: [word-overlap, negation]
    learner: {name: boosting, rounds: 4}
  svm-strings:
    ways: 5
    text: question+answer
    analyzer: {name: english, stem: true}
    features: [strings]
    learner: {name: svm, c: 4, gamma: 0.25}
  svm-two-classes:
    ways: 2
    features: [word-overlap, alignment]
    learner: {name: svm, c: 4, gamma: 0.25}
  logistic-latent:
    ways: 3
    features:
      tfidf-cosine: &own-texts {wordnet: null, brown: null, wiktionary: null, training_texts: true}
      lsa: {<<: *own-texts, dimensions: 3}
      latent-wmf: {<<: *own-texts, dimensions: 3, regularisation: 2}
    learner: logistic
  boosting-light:
    ways: 5
    features: [light]
    checks: [checks]
    learner: {name: boosting, rounds: 4}
  forest-peers:
    task: classification
    features:
      graded-peers: {most_peers: 3}
      related-peers: {most_peers: 5}
    learner: {name: random-forest, trees: 3}
  logistic-parsed:
    ways: 2
    parser: spacy
    features: [syntax, {name: alignment, similarity: wordnet}]
    learner: logistic
  blend-neural:
    ways: 3
    features:
      word-overlap: {}
      graded-peers: {most_peers: 3}
      nli: {precision: float32}
      sentence-embedding: {}
      encoder-cosine:
        model: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
      fine-tuned-nli: {precision: float32, layers: 1, rank: 1, epochs: 1}
    learner: {name: blend, learner: logistic}

scores:
  boosting-forests-scores:
    task: score
    features: [word-overlap, negation]
    learner: {name: boosting, rounds: 4}
  ridge-peers:
    task: score
    features:
      dice: {}
      graded-peers: {labels: [], most_peers: 3}
      related-peers: {labels: [], most_peers: 5}
    learner: ridge
  boosting-scores:
    task: score
    features: [word-overlap, negation]
    learner: {name: boosting, rounds: 4}
  forest-similarity:
    task: similarity
    features: [word-overlap, negation]
    learner: {name: random-forest, trees: 3}
  blend-scores:
    task: score
    features:
      word-overlap: {}
      fine-tuned-nli: {precision: float32, layers: 1, rank: 1, epochs: 1, labels: []}
    learner: {name: blend, learner: ridge}

words:
  hybrid-words:
    task: words
    features:
      rl-hybrid:
        first: {name: cilin-depth, thesaurus: demo-thesaurus.txt}
        second: {name: embedding-cosine, vectors: demo-vectors.txt}
    learner: identity
  blend-words:
    task: words
    analyzer: chinese
    features:
      cilin-tian: &thesaurus {thesaurus: demo-thesaurus.txt}
      cilin-zhu: *thesaurus
      cilin-chen: *thesaurus
      cilin-peng: *thesaurus
      cilin-characters: *thesaurus
      retrofitted-cosine:
        thesaurus: demo-thesaurus.txt
        vectors: {name: embedding-cosine, vectors: demo-vectors.txt}
        flatten: 2
      character-overlap: {}
      polarity: {}
      dice: {}
    learner: similarity-blend
