description: The shipped grader `light`, for questions that it has never seen. It needs no download.
ways: 5
pooled: true
use_test_splits: false
data:
  beetle: {reader: {name: semeval-xml, corpus: beetle}, source: semeval-2013, validate: by-domain}
  scientsbank: {reader: {name: semeval-xml, corpus: scientsbank}, source: semeval-2013, validate: by-domain}
  quiz: {reader: table, source: data/quiz-answers.csv, validate: by-domain}
  near-misses: {reader: table, source: data/near-misses.csv, validate: by-domain}
search_folds: by-domain
features: [light]
learner: boosting
checks: [checks]
