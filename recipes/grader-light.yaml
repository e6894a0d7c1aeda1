description: The shipped grader `light`, for questions that it has never seen. It needs no download.
ways: 5
pooled: true
use_test_splits: false
data:
  beetle: {reader: {name: semeval-xml, corpus: beetle}, source: semeval-2013, validate: by-corpus}
  scientsbank: {reader: {name: semeval-xml, corpus: scientsbank}, source: semeval-2013, validate: by-corpus}
analyzer: {name: english, stem: true, drop_stop_words: true}
references: closest
features: [light]
learner: {name: logistic, penalty: 100}
