"""Grading answers with a trained model, and learning from a teacher's marks.

An answer's way through `Grader`:

    rubric           finds the question's items, and the kind of each
    exact_match      settles a blank, a reference, a known wrong answer, or a text with a part missing
    scorers          scores the rest against each item, for the probabilities of all, part and no credit
    scoring          does so for the kind `text`, with the model; `text_items` if there are several
    active_learning  corrects those probabilities from the teacher's marks on other answers
    policy           turns probabilities, checks and marks into points and a flag

A `Sheet` keeps one question's scores, so that only the last two steps are repeated when the marks change.
"""
