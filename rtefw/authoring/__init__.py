"""Help for those who write plugins: new packages, the schema of recipes and the reference page."""
