"""Words as vectors: their cosine, and the files that hold them."""
