description: The shipped grader `default`, for questions that it has never seen. It needs the extra `neural`.
extends: grader-light
data: {beetle: {}, scientsbank: {}, quiz: {}}
features:
  # These bound the time for an answer, however many references the key has.
  nli: {question_tokens: 16, most_references: 1}
  fine-tuned-nli: {}
learner:
  name: blend
  learner: {name: boosting, rounds: 150, temperature: 1}
