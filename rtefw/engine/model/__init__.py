"""Trained models: predicting with them, saving and loading."""
