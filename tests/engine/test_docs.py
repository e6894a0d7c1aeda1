import re
from pathlib import Path

import pytest
from support import answer_rows, write_rows

from rtefw.engine.recipe.load import load_recipe

ROOT = Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_page_and_a_heading(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        text = (page.parent / (file or page.name)).read_text(encoding="utf-8", errors="replace")
        headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
        assert anchor in [
            "",
            *(re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in headings),
        ]


def test_the_example_recipes_are_valid():
    write_rows("answers.csv", answer_rows())
    for text in blocks("docs/recipes.md", "yaml"):
        Path("my.yaml").write_text(text, encoding="utf-8")
        assert "latent-wmf" in load_recipe("my.yaml").features


def test_every_key_of_a_recipe_is_documented():
    recipe = load_recipe("rte8")
    text = "".join(
        (ROOT / "docs" / page).read_text(encoding="utf-8") for page in ("recipes.md", "evaluation.md")
    )
    keys = [*vars(recipe), *vars(recipe.data["beetle"]), *vars(recipe.ablation)]
    assert [key for key in keys if f"`{key}`" not in text] == []
