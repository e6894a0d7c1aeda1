"""From a quiz export and an answer key to a gradebook."""
