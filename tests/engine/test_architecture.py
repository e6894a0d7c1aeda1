import subprocess
import sysconfig
from pathlib import Path


def test_imports_follow_the_rules_in_pyproject():
    linter = Path(sysconfig.get_path("scripts"), "lint-imports")
    project = Path(__file__).parents[2] / "pyproject.toml"
    done = subprocess.run(
        [linter, "--config", project, "--no-cache"], capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
