description: What graded peers add to a few string features, on the training splits of RTE-8.
task: entailment
ways: [3]
use_test_splits: false
data:
  beetle: {reader: {name: semeval-xml, corpus: beetle}, source: semeval-2013, validate: [by-answer, by-question]}
  scientsbank: {reader: {name: semeval-xml, corpus: scientsbank}, source: semeval-2013, validate: [by-answer, by-question]}
text: answer
references: max
analyzer: {name: english, stem: true}
features: [word-overlap, ngram-overlap, cosine, dice, length-ratio, negation, graded-peers]
learner: {name: logistic, penalty: 3}
