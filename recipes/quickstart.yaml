description: A first run, offline, on 346 model-written and model-labelled science answers. A demonstration, not a benchmark.
task: entailment
data:
  science:
    reader: table
    source: data/science-answers.csv
analyzer: {name: english, stem: true}
features:
  - strings
  # Learned from the training answers alone, so that nothing is downloaded.
  - name: latent-wmf
    wordnet: null
    brown: null
    wiktionary: null
    training_texts: true
    dimensions: 10
    regularisation: 5
learner: svm
