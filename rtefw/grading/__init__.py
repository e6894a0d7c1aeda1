"""Grading answers with a trained model, and learning from a teacher's marks.

An answer's way through `Grader`:

    exact_match      settles a blank, a reference, a known wrong answer, or a text with a part missing
    scoring          runs the model on the rest, for the probabilities of all, half and no credit
    active_learning  corrects those probabilities from the teacher's marks on other answers
    policy           turns probabilities, checks and marks into points and a flag

A `Sheet` keeps one question's scores, so that only the last two steps are repeated when the marks change.
"""
