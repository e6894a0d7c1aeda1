"""Intel Macs and ARM Windows have no wheels for numba, llvmlite or OpenCC."""

import subprocess
import sys

from rtefw_plugins.latent.extractors import LatentWmf

IMPORT_EVERY_FAMILY = """
import sys
from importlib.metadata import entry_points

sys.modules.update(numba=None, llvmlite=None, opencc=None)
for family in entry_points(group="rtefw"):
    family.load()
"""


def test_every_family_of_plugins_imports_without_them():
    subprocess.run([sys.executable, "-c", IMPORT_EVERY_FAMILY], check=True)


def test_the_plugin_that_needs_numba_declares_it():
    assert "numba" in LatentWmf.requires
