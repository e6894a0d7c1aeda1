description: The most accurate system on RTE-8. It needs the extra `neural`, and resumes if it is interrupted.
extends: rte8-light
features:
  nli: {question_tokens: 16}
  sentence-embedding: {}
  embedding-beyond-question: {name: sentence-embedding, discount_question: true}
  fine-tuned-nli:
    model: MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli@6f5cf0a2b59cabb106aca4c287eed12e357e90eb
    layers: 8
  fine-tuned-large:
    name: fine-tuned-nli
    model: MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli@b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7
    layers: 16
    rate: 0.0005
learner:
  name: blend
  learner: boosting
