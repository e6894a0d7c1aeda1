description: The system of Zhang, Sheng, Lv and Ji (2016) on RTE-8, that is, Beetle and SciEntsBank.
task: entailment
ways: [2, 3, 5]
data:
  beetle:
    reader: {name: semeval-xml, corpus: beetle}
    source: semeval-2013
  scientsbank:
    reader: {name: semeval-xml, corpus: scientsbank}
    source: semeval-2013
    # As the task's own scorer has it.
    macro_f1_without:
      unseen-answers: [non_domain]
      unseen-questions: [non_domain]
text: question+answer
# The paper leaves these open. They were chosen on the training data: see docs/results.md.
analyzer: {name: english, stem: false, drop_stop_words: true}
references: closest
search_folds: by-question
parser: stanza
features:
  - word-overlap
  - ngram-overlap
  - cosine
  - match-count
  - length-ratio
  - length-difference
  - dice
  - longest-common-substring
  - levenshtein
  - euclidean
  - manhattan
  - chebyshev
  - jaro-winkler
  - min-substring
  - max-substring
  - negation
  - subtree-overlap
  - labelled-subtree-overlap
  - latent-wmf
learner: svm
