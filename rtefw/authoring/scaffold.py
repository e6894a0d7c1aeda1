"""A new plugin package, from the templates of its role."""

import re
from importlib.util import find_spec
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from rtefw.errors import RtefwError, suggest
from rtefw.files.atomic import staged
from rtefw.plugin import registry
from rtefw.plugin.base import NAME

_YAML_CONSTANTS = ("true", "false", "null")


def write_package(name: str, role: str, folder: Path) -> list[str]:
    """Fill a new folder, and give the names of its files."""
    module = f"rtefw_{name.replace('-', '_')}"
    _check(name, module, role, folder)
    templates = Environment(
        loader=PackageLoader("rtefw.authoring"), undefined=StrictUndefined, autoescape=False
    )
    cls = f"{name}-{role}".title().replace("-", "")
    renamed = {"module.py": f"{module}.py", "test.py": f"test_{module}.py"}
    with staged(folder) as stage:
        stage.mkdir()
        for template in templates.list_templates(
            filter_func=lambda path: path.split("/")[0] in ("common", role)
        ):
            text = templates.get_template(template).render(name=name, role=role, module=module, cls=cls)
            file = Path(template).stem
            (stage / renamed.get(file, file)).write_text(text + "\n", encoding="utf-8")
    return sorted(file.name for file in folder.iterdir())


def _check(name: str, module: str, role: str, folder: Path) -> None:
    known = registry.installed()
    if role not in registry.ROLES:
        raise RtefwError(f"--role {role}: there is no such role. {suggest(role, registry.ROLES)}")
    if not re.fullmatch(NAME, name):
        raise RtefwError(
            f"'{name}' cannot name a plugin. Use lower-case words and hyphens, as in rare-words."
        )
    if name in (*known.entries(*registry.ROLES), *known.groups(), *_YAML_CONSTANTS) or find_spec(module):
        raise RtefwError(f"The name '{name}' is taken. Choose another.")
    if folder.exists():
        raise RtefwError(f"{folder} exists already. Choose a new folder with --out.")
