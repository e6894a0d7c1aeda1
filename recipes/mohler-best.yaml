description: mohler with a frozen NLI model and sentence embeddings. It needs the extra `neural`.
extends: mohler
with: [nli, sentence-embedding]
