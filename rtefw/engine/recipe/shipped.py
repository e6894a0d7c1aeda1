"""The recipes that ship with rtefw."""

from rtefw.engine.recipe.yaml_text import shipped_recipes

__all__ = ["shipped_recipes"]
