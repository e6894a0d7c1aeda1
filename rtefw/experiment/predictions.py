"""`predictions.csv`: a row for each pair of each outcome."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from rtefw.experiment.evaluation.outcome import Outcome
from rtefw.experiment.evaluation.summary import figure
from rtefw.files.spreadsheet import write_csv

PREDICTIONS = "predictions.csv"


def write_predictions(path: Path, outcomes: Sequence[Outcome]) -> None:
    columns = list(next(prediction_rows(outcomes[0])))
    write_csv(path, columns, (row for outcome in outcomes for row in prediction_rows(outcome)))


def prediction_rows(outcome: Outcome) -> Iterator[dict[str, object]]:
    heading = outcome.heading()
    for index, pair in enumerate(outcome.pairs):
        row = heading | {"id": pair.id}
        if outcome.target.task == "words":
            row |= {"word1": pair.text, "word2": pair.references[0]}
        else:
            row["group"] = pair.group
        predicted = outcome.predicted[index].item()
        row["gold"] = outcome.gold[index].item()
        row["predicted"] = predicted if outcome.target.has_labels else figure(predicted)
        if outcome.confidence is not None:
            row["confidence"] = figure(outcome.confidence[index])
        yield row
