"""Help for those who write plugins: loose code, new packages, the schema and the reference page."""
