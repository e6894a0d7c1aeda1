description: mohler with a frozen NLI model and sentence embeddings. It needs the extra `neural`.
extends: mohler
features:
  nli: {question_tokens: 16}
  sentence-embedding: {}
