"""Using a word model: scores, explanations, neighbours and tables of pairs."""
