"""From pairs to columns of features: preparation, extraction and the cache."""
