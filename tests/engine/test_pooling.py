"""One model on several corpora, and validation that leaves out a corpus or a domain."""

import numpy as np
import pytest
from support import answer_rows, small_recipe, write_rows

import rtefw
from rtefw.engine.folds import assign_folds
from rtefw.engine.recipe.load import load_recipe
from rtefw.experiment.dataset import load_datasets


def pooled(first=(), second=(), **changes):
    """Two tables whose question ids clash. The first has three domains, and the second names none."""
    rows = [row | {"domain": f"D{int(row['question_id'][1:]) % 3}"} for row in answer_rows()]
    write_rows("first.csv", rows)
    write_rows("second.csv", [row | {"question": row["question"] + "!"} for row in answer_rows(4, seed=1)])
    data = {
        "first": {"reader": "table", "source": "first.csv", **dict(first)},
        "second": {"reader": "table", "source": "second.csv", **dict(second)},
    }
    return small_recipe(data=data, pooled=True) | changes


def dataset_of(recipe):
    [dataset] = load_datasets(load_recipe(recipe))
    return dataset


def scored(rows):
    return {(row["corpus"], row["split"]): row["count"] for row in rows}


def test_one_model_is_trained_on_all_and_tested_on_each():
    recipe = pooled()
    recipe["data"]["third"] = {"reader": "table", "source": "answers.csv", "trained_on": "pooled"}
    run = rtefw.run(recipe)
    assert list(run.models) == ["pooled-3way"]
    assert len(dataset_of(recipe).final.train) == 42 + 28
    assert scored(run.results) == {
        ("first", "test"): 18,
        ("second", "test"): 12,
        ("third", "train"): 42,
        ("third", "test"): 18,
    }


def test_leaving_a_corpus_out_equals_training_on_the_other():
    left_out = rtefw.run(pooled(second={"validate": "by-corpus"}, use_test_splits=False)).results
    apart = pooled(second={"trained_on": "first", "reader": {"name": "table", "where": "split=train"}})
    expected = rtefw.run(apart | {"pooled": False}).results[-1]
    assert scored(left_out) == {("second", "cv-by-corpus"): 28}
    assert left_out[0]["confusion"] == expected["confusion"]


def test_no_domain_is_on_both_sides_and_each_corpus_is_reported():
    recipe = pooled(use_test_splits=False)
    dataset = dataset_of(recipe)
    held_out = [{pair.domain for pair in dataset.at(split.test)} for split in dataset.folds]
    assert sorted(map(sorted, held_out)) == [["d0"], ["d1"], ["d2"], ["second"]]
    for split, domains in zip(dataset.folds, held_out, strict=True):
        assert not domains & {pair.domain for pair in dataset.at(split.train)}
    expected = {("first", "cv-by-domain"): 42, ("second", "cv-by-domain"): 28}
    assert (
        scored(rtefw.run(recipe | {"search_folds": "by-domain", "learner": "logistic"}).results) == expected
    )
    assert scored(rtefw.ablate(recipe).rows) == expected | {("(mean)", "cv-by-domain"): 70}


def test_only_the_folds_that_a_corpus_asks_for_are_trained():
    assert len(dataset_of(pooled(first={"validate": "by-domain"})).folds) == 3


def test_a_search_by_domain_keeps_domains_whole_or_else_questions():
    dataset = dataset_of(pooled())
    pairs = dataset.at(dataset.final.train)
    folds = assign_folds(pairs, "by-domain", 3, 0)
    assert len({(pair.domain, fold) for pair, fold in zip(pairs, folds, strict=True)}) == 4
    alone = [pair for pair in pairs if pair.domain == "second"]
    assert np.array_equal(assign_folds(alone, "by-domain", 3, 0), assign_folds(alone, "by-question", 3, 0))


def test_an_id_joins_two_corpora_only_where_the_question_is_the_same():
    recipe = pooled()
    assert len({pair.group for pair in dataset_of(recipe).pairs}) == 10
    write_rows("second.csv", answer_rows(4, seed=1))
    assert len({pair.group for pair in dataset_of(recipe).pairs}) == 6


@pytest.mark.parametrize(
    ("second", "changes", "message"),
    [
        ({"validate": "by-corpus"}, {"pooled": False}, "to leave 'second' out, others must train"),
        ({"validate": "by-domain"}, {"pooled": False}, "'second' is all of one domain"),
        ({"trained_on": "first"}, {}, "Choose from: pooled"),
    ],
)
def test_impossible_plans_are_refused(second, changes, message):
    with pytest.raises(rtefw.RtefwError, match=message):
        load_datasets(load_recipe(pooled(second=second, **changes)))


@pytest.mark.parametrize(("domain", "message"), [("", "has no domain"), ("other", "Give it one domain")])
def test_a_question_has_one_domain(domain, message):
    rows = [row | {"domain": "circuits"} for row in answer_rows()]
    rows[1]["domain"] = domain
    with pytest.raises(rtefw.RtefwError, match=f"answers.csv, (line|row) 3: .*{message}"):
        dataset_of(small_recipe(rows))


def test_the_domains_of_rte8(real):
    real("semeval-2013")
    recipe = {"extends": "rte8-no-latent", "without": ["syntax"], "pooled": True, "use_test_splits": False}
    dataset = dataset_of(recipe)
    assert len(dataset.final.train) == 3_941 + 4_969
    assert len({pair.domain for pair in dataset.pairs}) == 1 + 12
    assert {pair.domain for pair in dataset.at(dataset.folds[0].test)} == {"beetle"}
