"""Named corpora, lexicons and models: where each is looked for, and how it is obtained."""
