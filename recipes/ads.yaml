description: Chinese answers to 15 questions on data structures, scored 0 to 10, with words aligned through Cilin.
task: score
data:
  ads:
    reader: {name: table, references: [reference1, reference2, reference3], gold: score, group: q_id}
    source: ads
    # The test split has the questions of the training split, so only by-question tells how new ones fare.
    validate: [by-answer, by-question]
analyzer: {name: chinese, drop_stop_words: true}
with: [strings]
features:
  graded-peers: {labels: []}
  # Identical words alone, so that an ablation of the next shows what the thesaurus adds.
  exact-alignment: {name: alignment}
  cilin-alignment: {name: alignment, similarity: cilin-depth, threshold: 1}
learner: random-forest
ablation: {only: [cilin-alignment, graded-peers]}
