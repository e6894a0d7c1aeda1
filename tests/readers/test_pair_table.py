import csv
from collections import Counter
from importlib.resources import files

import pytest

from rtefw.plugin import Pair, RtefwError
from rtefw_plugins.readers.table import PairTable

PLAIN = "answer,reference,label\nlit,on,correct\n"


@pytest.fixture
def read(folder):
    return lambda table, **options: PairTable(**options).read(folder({"t.csv": table}) / "t.csv")


def test_three_columns_are_enough(read):
    first, blank = read(PLAIN + ",on,\n")
    assert first == Pair(text="lit", references=("on",), gold="correct")
    assert blank == Pair(text="", references=("on",))
    assert blank.place == "data/t.csv, line 3"


def test_the_usual_columns_are_used_if_present(read):
    header = "ID,Question ID,Split,Question,Answer,Reference,Label\n"
    first, second = read(header + "007,q1,Test,Why?,lit,on,0\n008,,Train.,Why  not?,off,on,2.5\n")
    assert first == Pair(
        text="lit", references=("on",), question="Why?", id="007", group="q1", gold="0", split="test"
    )
    assert (second.group, second.split) == ("Why not?", "train")


def test_a_question_is_one_group_however_its_rows_name_it(read):
    rows = ["q1,Why?", "Q1,Why?", ",why?", ",How  so?", ",how so?"]
    pairs = read("question_id,question,answer,reference,label\n" + "".join(f"{it},a,b,c\n" for it in rows))
    assert [pair.group for pair in pairs] == ["q1"] * 3 + ["how so?"] * 2


def test_named_columns(read):
    (pair,) = read(
        "t,h1,h2,h3,topic\na,b,,c,x\n", text="t", references=("h1", "h2", "h3"), gold=None, group="topic"
    )
    assert pair == Pair(text="a", references=("b", "c"), group="x")


def test_where_needs_every_column_and_any_of_its_values(read):
    text = "answer,reference,label,year\na,r,x,1\nb,r,Y,1\nc,r,z,1\nd,,x,2\n"
    assert [pair.text for pair in read(text, where=("year = 1", "label=x", "label=y"))] == ["a", "b"]


def test_the_files_of_a_folder_are_its_splits(folder):
    path = folder({"train.csv": PLAIN, "test.csv": PLAIN, "README.txt": "notes"})
    assert [pair.split for pair in PairTable().read(path)] == ["test", "train"]


def test_a_folder_without_a_table(folder):
    with pytest.raises(RtefwError, match="there is no table"):
        PairTable().read(folder({"README.txt": "notes"}))


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (PLAIN, {"question": "question"}, "line 1: there is no column 'question'"),
        (PLAIN, {"where": ("year=1",)}, "there is no column 'year'"),
        (PLAIN, {"where": ("label",)}, "Write it as column=value"),
        (PLAIN, {"where": ("label=wrong",)}, "no row has label=wrong"),
        (PLAIN + "off, ,correct\n", {}, "line 3: the reference is blank"),
        ("answer,reference,label,split\na,b,c,\n", {}, "line 2: 'split' is blank"),
        (
            "question_id,question,answer,reference,label\n1,Why,a,b,c\n2,Why,a,b,c\n,Why,a,b,c\n",
            {},
            "line 4: ",
        ),
        ("answer,reference,label\n", {}, "no row below it"),
    ],
)
def test_faults_are_named(read, text, options, message):
    with pytest.raises(RtefwError, match=message):
        read(text, **options)


def test_the_bundled_answers_need_no_options():
    path = files("rtefw.recipes") / "data" / "science-answers.csv"
    rows = csv.DictReader(path.read_text("utf-8").splitlines())
    expected = [(row["id"], row["question_id"], row["split"], row["answer"], row["label"]) for row in rows]
    assert [(p.id, p.group, p.split, p.text, p.gold) for p in PairTable().read(path)] == expected


def test_mohler(real):
    columns = {"text": "student_answer", "references": ("reference_answer",), "gold": "score_avg"}
    assert len(PairTable(**columns).read(real("mohler"))) == 2442
    assert len(PairTable(**columns, where=("in_paper=1",)).read(real("mohler"))) == 2273


def test_ads(real):
    reader = PairTable(references=("reference1", "reference2", "reference3"), gold="score", group="q_id")
    pairs = reader.read(real("ads"))
    assert Counter(pair.split for pair in pairs) == {"train": 1107, "test": 475}
    assert len({pair.group for pair in pairs}) == 15
