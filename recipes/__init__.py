"""The recipes that ship with rtefw, runnable by name."""
