description: The shipped grader `light`, for questions that it has never seen. It needs no download.
ways: 5
pooled: true
data:
  beetle:
    reader: {name: semeval-xml, corpus: beetle}
    source: semeval-2013
  scientsbank:
    reader: {name: semeval-xml, corpus: scientsbank}
    source: semeval-2013
    macro_f1_without:
      unseen-answers: [non_domain]
      unseen-questions: [non_domain]
  quiz: {reader: table, source: data/quiz-answers.csv}
  # Real answers seldom copy the reference, so these teach what one changed word does to a copy.
  near-misses: {reader: table, source: data/near-misses.csv}
features: [light]
checks: [checks]
# These settings are fixed, and were checked by leaving domains out. Beetle would dominate a search by domain, as it
# has 40% of the pairs and uses the labels in its own way, and the model would be underconfident on all the rest.
learner: {name: boosting, rounds: 150, temperature: 1, penalty: 30}
