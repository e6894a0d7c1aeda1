"""Tongyici Cilin, the Chinese thesaurus: its file format, its tree, and the measures on that tree."""
