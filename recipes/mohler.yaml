description: The 2,273 computer-science answers of Mohler, Bunescu and Mihalcea (2011), scored 0 to 5.
task: score
data:
  mohler:
    reader:
      name: table
      text: student_answer
      references: reference_answer
      gold: score_avg
      where: in_paper=1
    source: mohler
    validate: [by-answer, by-question]
analyzer: {name: english, drop_stop_words: true}
features:
  - light
  - {name: graded-peers, labels: []}
learner: random-forest
