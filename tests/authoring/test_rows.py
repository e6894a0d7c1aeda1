import sys

import pandas
import pytest
from support import answer_rows, small_recipe

import rtefw
from rtefw import Rows, RtefwError

ROWS = Rows([{"split": "test", "ways": 2, "f1": 0.5, "classes": {}}, {"split": "<b>", "ways": 3, "f1": None}])


def test_the_frames_are_the_files_of_the_run():
    run, ablation = rtefw.run(small_recipe()), rtefw.ablate(small_recipe())
    predictions = run.predictions.to_pandas()
    written = pandas.read_csv(run.folder / "predictions.csv")
    pandas.testing.assert_frame_equal(predictions.drop(columns="answer"), written)
    answers = {row["id"]: row["answer"] for row in answer_rows()}
    assert predictions["answer"].tolist() == predictions["id"].map(answers).tolist()
    assert run.results.to_pandas()["accuracy"][0] == pytest.approx((written.gold == written.predicted).mean())
    pandas.testing.assert_series_equal(
        ablation.rows.to_pandas()["delta"], pandas.read_csv(ablation.folder / "ablation.csv")["delta"]
    )
    assert "95% interval" in run._repr_html_()
    assert "without negation" in ablation._repr_html_()
    assert rtefw.compare(run.folder, run.folder).where(metric="accuracy")[0]["delta"] == 0


def test_it_shows_single_values_as_a_table_and_text_as_text():
    assert repr(ROWS).splitlines() == ["split  ways     f1", "test      2  0.500", "<b>       3", "2 rows"]
    assert "&lt;b&gt;" in ROWS._repr_html_()
    assert repr(Rows()) == "0 rows"


def test_a_long_table_is_cut_short_and_says_so():
    assert repr(Rows([{"a": 1}] * 5000)).endswith("5,000 rows, of which the first 40 are shown")


def test_a_choice_of_rows_is_a_table_too():
    assert repr(ROWS[:1]).endswith("1 row")
    assert ROWS.where(ways=3, split="<b>") == ROWS[1:]
    assert ROWS.where(ways=5).where(ways=2) == []
    with pytest.raises(RtefwError, match="Did you mean 'ways'"):
        ROWS.where(way=3)


def test_only_to_pandas_needs_pandas(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    assert "0.500" in ROWS._repr_html_()
    with pytest.raises(RtefwError, match="pip install pandas"):
        ROWS.to_pandas()
