"""rtefw as its users call it: each command, Python and HTTP, on one item, a class and a large input."""
