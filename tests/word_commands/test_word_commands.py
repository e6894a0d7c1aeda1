import codecs
import sys
from pathlib import Path

import openpyxl
import pytest
from support import command, read_rows

from rtefw import RtefwError, WordScorer
from rtefw.cli import main
from rtefw.engine import requirements
from rtefw.engine.words import scoring
from rtefw.engine.words.scoring import similarities

pytestmark = pytest.mark.usefixtures("small_cilin")

PAIRS = [("医生", "大夫"), ("老师", "不存在的词"), ("猫", "猫"), ("美元", "日元"), ("医生", "大夫")]


def lines(pattern, header=""):
    return header + "".join(pattern.format(*pair) for pair in PAIRS)


def test_two_words_get_a_score_and_an_explanation():
    done = command("similarity", "狗", "猎犬", "--model", "cilin", "--explain")
    assert done.stdout.splitlines()[0] == f"{WordScorer('cilin').similarity('猎犬', '狗'):.3f}"
    assert "狗: Bi07B01=" in done.stdout
    assert done.stdout.count("Common ancestor: Bi07B,") == 1


def test_an_unknown_word_is_named():
    done = command("similarity", "狗", "哞哞", "--model", "cilin")
    assert (done.returncode, done.stdout) == (1, "unknown: the model does not know '哞哞'.\n")


def test_neighbors_come_best_first():
    done = command("neighbors", "狗", "-n", "4", "--model", "cilin")
    assert [line.split("\t")[0] for line in done.stdout.splitlines()] == ["犬", "猎狗", "猎犬", "猫"]


@pytest.mark.parametrize("arguments", [["狗"], ["--pairs", "a.csv"], ["狗", "犬", "--out", "b.csv"]])
def test_a_wrong_mix_of_arguments_shows_both_forms(arguments):
    done = command("similarity", *arguments)
    assert done.returncode == 1
    assert "two words" in done.stderr


def test_the_default_model_without_its_extra_says_what_to_do(monkeypatch):
    monkeypatch.setattr(requirements, "_version", lambda name: "0" if name == "torch" else "99")
    monkeypatch.setattr(sys, "argv", ["rtefw", "similarity", "狗", "犬"])
    with pytest.raises(SystemExit, match=r"(?s)pip install .rtefw\[neural,spacy.*--model cilin"):
        main()


def test_a_table_is_read_in_the_encoding_that_is_given():
    Path("pairs.txt").write_text("狗 犬\n", encoding="gbk")  # Too short for a right guess.
    command("similarity", "--pairs", "pairs.txt", "--out", "out.csv", "--model", "cilin", "--encoding", "gbk")
    [row] = read_rows(Path("out.csv"))
    assert (row["word1"], row["word2"], row["score"] != "") == ("狗", "犬", True)
    with pytest.raises(RtefwError, match="there is no encoding 'chinese-ish'"):
        WordScorer("cilin").score_table("pairs.txt", "other.csv", encoding="chinese-ish")


def test_a_table_is_scored_in_order_and_text_never_becomes_a_formula():
    Path("pairs.txt").write_text(lines("{} {}\n") + "=钱 钱\n", encoding="utf-8")
    done = command("similarity", "--pairs", "pairs.txt", "--out", "out/scores.csv", "--model", "cilin")
    assert "Unknown: 1." in done.stdout
    assert "Scoring the pairs in pairs.txt" in done.stderr
    assert Path("out/scores.csv").read_bytes().startswith(codecs.BOM_UTF8)
    rows = read_rows("out/scores.csv")
    assert [(row["word1"], row["word2"]) for row in rows] == [*PAIRS, ("'=钱", "钱")]
    assert [row["score"] for row in rows[1:3]] == ["", "1.0"]
    assert 0 < float(rows[3]["score"]) < float(rows[0]["score"]) < 1


@pytest.mark.parametrize(
    "content",
    [
        lines("{},{}\r\n", "word1,word2\r\n").encode("utf-8-sig"),
        lines("{};{};3,5;a note\n").encode(),
        lines("7,{},{}\n", "id,词语1,词语2\n").encode("gbk"),
        lines("{}\t{}\n").encode("utf-16"),
        lines("{},{},a note\n").encode(),
        lines("{},{},名词\n", "word1,word2,词性\n").encode(),
        None,
    ],
    ids=["excel-csv", "semicolons", "gbk", "utf-16", "notes", "named-notes", "xlsx"],
)
def test_a_table_gives_the_same_scores_however_it_was_saved(content):
    Path("plain.tsv").write_text(lines("{}\t{}\n"), encoding="utf-8")
    if content:
        Path("saved").write_bytes(content)
    else:
        book = openpyxl.Workbook()
        for pair in PAIRS:
            book.active.append(pair)
        book.save("saved")
    scorer = WordScorer("cilin")
    scorer.score_table("plain.tsv", "plain.csv")
    scorer.score_table("saved", "saved.csv")
    assert Path("saved.csv").read_bytes() == Path("plain.csv").read_bytes()


@pytest.mark.parametrize(
    ("pairs", "out", "message"),
    [
        ("pairs.csv", "./pairs.csv", "overwrite"),
        ("pairs.csv", ".", "CSV file"),
        ("pairs.csv", "scores.xlsx", "CSV file"),
        ("pair.csv", "scores.csv", "Did you mean 'pairs.csv'"),
        ("pairs.csv", "scores.csv", "line 2"),
    ],
)
def test_a_refused_table_changes_no_file(pairs, out, message):
    before = {"pairs.csv": "狗,犬\n猫\n".encode(), "scores.csv": b"earlier"}
    for name, content in before.items():
        Path(name).write_bytes(content)
    with pytest.raises(RtefwError, match=message):
        WordScorer("cilin").score_table(pairs, out)
    assert {file.name: file.read_bytes() for file in Path().iterdir() if file.is_file()} == before


def test_a_backend_serves_english_by_its_name(real):
    real("wordnet")
    assert command("similarity", "cars", "automobile", "--model", "wordnet").stdout == "1.000\n"


def test_an_interrupted_table_resumes_and_a_damaged_part_is_scored_again(monkeypatch):
    Path("pairs.txt").write_text(lines("{} {}\n"), encoding="utf-8")
    scorer, scored = WordScorer("cilin"), []
    scorer.score_table("pairs.txt", "whole.csv")

    def interrupted_once(model, first, second):
        scored.append(first)
        if len(scored) == 3:
            raise KeyboardInterrupt
        return similarities(model, first, second)

    monkeypatch.setattr(scoring, "similarities", interrupted_once)
    monkeypatch.setattr(scoring, "PAIRS_AT_ONCE", 2)
    with pytest.raises(KeyboardInterrupt):
        scorer.score_table("pairs.txt", "parts.csv")
    assert not Path("parts.csv").exists()
    next(Path("cache").glob("unfinished/*/*")).write_bytes(b"cut")
    scorer.score_table("pairs.txt", "parts.csv")
    assert len(scored) == 3 + 2
    assert Path("parts.csv").read_bytes() == Path("whole.csv").read_bytes()


def test_a_title_above_bare_pairs_is_not_scored_as_one():
    Path("pairs.tsv").write_text(lines("{}\t{}\n", "Word pairs\n"), encoding="utf-8")
    with pytest.raises(RtefwError, match=r"line 1: .*If it is a title"):
        WordScorer("cilin").score_table("pairs.tsv", "scores.csv")
