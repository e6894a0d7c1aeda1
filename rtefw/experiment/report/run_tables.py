"""The tables of a run's results."""

from rtefw.engine.target import Target
from rtefw.experiment.evaluation.outcome import MEAN
from rtefw.experiment.evaluation.summary import MAJORITY, TRAINING_MEAN, Figures
from rtefw.experiment.report.cells import METRIC_NAMES, number, span
from rtefw.plugin import Table


def results_table(metrics: Figures) -> Table:
    results = metrics["results"]
    main, *others = Target(metrics["task"]).metrics
    if any(result.get("coverage", 1) < 1 for result in results) or metrics["task"] == "words":
        others.append("coverage")
    if "ece" in results[0]:
        others.append("ece")
    keys = ["ways", "corpus", "split"] if "ways" in results[0] else ["corpus", "split"]
    baselines = {name: "rmse" if name == TRAINING_MEAN else main for name in results[0]["baselines"]}
    means = [
        it | {"corpus": "mean", "split": it["split"].replace(MEAN, "test sets"), "count": 0}
        for it in metrics["means"]
    ]
    rows = [
        [
            *(str(result[key]) for key in keys),
            f"{result['count']:,}" if result["count"] else "",
            number(result[main]),
            span(*result["intervals"][main]) if "intervals" in result else "",
            *(number(result[name]) if name in result else "" for name in others),
            *(number(result["baselines"][name][metric]) for name, metric in baselines.items()),
        ]
        for result in sorted(results + means, key=lambda result: result.get("ways", 0))
    ]
    header = [
        *map(str.title, keys),
        "Pairs",
        METRIC_NAMES[main],
        "95% interval",
        *map(METRIC_NAMES.get, others),
    ]
    header += [
        {MAJORITY: "Majority", TRAINING_MEAN: "RMSE of the mean"}.get(name, name) for name in baselines
    ]
    parser = f" (parser: {metrics['parser']['name']})" if metrics["parser"] else ""
    return Table(f"Results of {metrics['recipe']}{parser}", list(map(str, header)), rows)


def metrics_table(result: Figures) -> Table:
    """Every metric of one result, beside its baselines'."""
    names = [{MAJORITY: "Majority", TRAINING_MEAN: "Training mean"}.get(it, it) for it in result["baselines"]]
    systems = [result, *result["baselines"].values()]
    rows = []
    for metric in (metric for metric in METRIC_NAMES if metric in result):
        own, *others = (number(system[metric]) if metric in system else "" for system in systems)
        rows.append(
            [METRIC_NAMES[metric], own, span(*result["intervals"].get(metric, (None, None))), *others]
        )
    return Table("Metrics", ["Metric", "Value", "95% interval", *names], rows)


def classes_table(result: Figures) -> Table:
    rows = [
        [label, *(number(figures[name]) for name in ("precision", "recall", "f1")), f"{figures['count']:,}"]
        for label, figures in result["classes"].items()
    ]
    return Table("Classes", ["Class", "Precision", "Recall", "F1", "Pairs"], rows)
