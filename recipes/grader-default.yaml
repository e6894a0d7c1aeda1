description: The shipped grader `default`, for questions that it has never seen. It needs the extra `neural`.
extends: grader-light
# The NLI model tells a copy from its negation without the near misses.
data: {beetle: {}, scientsbank: {}, quiz: {}}
features:
  # These bound the time for an answer, however many references the key has.
  nli: {question_tokens: 16, most_references: 1}
  fine-tuned-nli: {}
learner:
  name: blend
  # As in grader-light. The penalty is doubled because each pair stands twice in the training data.
  learner: {name: boosting, rounds: 150, temperature: 1, penalty: 60}
