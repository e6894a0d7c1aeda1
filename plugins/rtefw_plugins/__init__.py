"""The built-in plugins: a subpackage and an entry point for each family."""
