"""What the plugins on neural networks share: finding a model, loading it, and keeping its outputs."""
