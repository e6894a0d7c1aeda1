"""The name under which benchmarks/peers/svm_search.py gets its training data."""

from typing import Any

from rtefw.experiment.trainer import training_data


class Lesson:
    def __init__(self, *arguments: Any) -> None:
        self.training = training_data(*arguments)
