description: The shipped grader `default`, for questions that it has never seen. It needs the extra `neural`.
extends: grader-light
features:
  # It is here for the points of the reference. Beside the fine-tune, its other readings add only time.
  nli: {question_tokens: 16, most_references: 1, forward: false, backward: false}
  fine-tuned-nli:
    model: MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli@6f5cf0a2b59cabb106aca4c287eed12e357e90eb
    layers: 8
    question_tokens: 16
learner:
  name: blend
  # A grader's confidence is in the points, and not in the label.
  soften: false
  # As in grader-light. The penalty is doubled because each pair stands twice in the training data.
  learner: {name: boosting, rounds: 150, temperature: 1, penalty: 60}
