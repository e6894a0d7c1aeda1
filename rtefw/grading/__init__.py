"""Grading answers with a trained model, and learning from a teacher's marks."""
