"""Knowledge of languages that several families share. It registers no plugin."""
