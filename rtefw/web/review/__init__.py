"""The page on which a teacher checks and marks a class's answers."""
