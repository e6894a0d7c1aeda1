description: A first run on words, offline, on a model-written thesaurus and 86 model-rated pairs. A demonstration, not a benchmark.
task: words
data:
  demo-word-pairs:
    reader: word-pairs
    source: data/demo-word-pairs.tsv
    validate: [in-sample, by-answer]
features:
  rl-hybrid:
    first: {name: cilin-depth, thesaurus: data/demo-thesaurus.txt}
    second: {name: embedding-cosine, vectors: data/demo-vectors.txt}
score_parts: true
learner: identity
