description: A first run, offline, on 320 model-written and model-labelled science answers. A demonstration, not a benchmark.
task: entailment
data:
  science:
    reader: table
    source: data/science-answers.csv
analyzer: {name: english, stem: true}
features:
  - strings
learner: svm
