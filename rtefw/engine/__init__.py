"""The pipeline that every job runs on: recipes, extraction and its cache, models and parallel work."""
