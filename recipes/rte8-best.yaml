description: The most accurate system on RTE-8. It needs the extra `neural`, and resumes if it is interrupted.
extends: rte8-light
features:
  nli: {question_tokens: 16}
  sentence-embedding: {}
  embedding-beyond-question: {name: sentence-embedding, discount_question: true}
  fine-tuned-nli:
    model: MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli@6f5cf0a2b59cabb106aca4c287eed12e357e90eb
    layers: 8
learner:
  name: blend
  learner: boosting
