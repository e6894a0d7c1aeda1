"""What the plugins on neural networks share: finding a model, running it, and caching its outputs."""
