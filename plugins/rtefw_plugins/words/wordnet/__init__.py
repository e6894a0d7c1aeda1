"""WordNet as a graph of senses, and the similarity of English words in it."""
