"""The name under which the benchmarks import `load_datasets`."""

from rtefw.experiment.dataset import load_datasets as plan_studies

__all__ = ["plan_studies"]
