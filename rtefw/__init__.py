"""Judge how two texts relate."""
