import os
import re
import subprocess
import sys
from base64 import b64decode
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import command, read_rows, write_rows

pytest.importorskip("fastapi")

import httpx2
from fastapi.testclient import TestClient

from rtefw.plugin import Remarks
from rtefw.web.access import Access
from rtefw.web.review.highlights import highlight

FLAT = "The battery is flat."


class Tab:
    """The calls of a page that shows one question."""

    def __init__(self, client, number=0):
        self.client = client
        self.path = f"/api/questions/{client.get('/api/class').json()['questions'][number]['id']}"
        self.load()

    def load(self):
        self.view = self.client.get(self.path).json()
        self.ids = {"".join(t for t, _ in it["spans"]): id_ for id_, it in self.view["answers"].items()}
        return {text: self.view["answers"][id_] for text, id_ in self.ids.items()}

    def mark(self, text, points, was=None, item=""):
        change = {"answer": self.ids[text], "points": points, "was": was, "item": item}
        return self.client.post(f"{self.path}/marks", json=[change])

    def export(self, format_, **more):
        return self.client.post("/api/gradebook", json={"format": format_, **more})


@pytest.fixture
def open_tab(review):
    return lambda: Tab(TestClient(review(), "http://localhost"))


def test_whole_words_are_highlighted_whatever_their_case():
    remarks = Remarks(matched=("gap", "can", "1.5", "c++"), opposed=("can't", "no"))
    found = highlight("Gap gap gaps can’t, I can; no noise won't 1.5 105 C++", remarks)
    assert [tuple(it) for it in found if it.kind != "plain"] == [
        ("Gap gap", "matched"),
        ("can’t", "opposed"),
        ("can", "matched"),
        ("no", "opposed"),
        ("1.5", "matched"),
        ("C++", "matched"),
    ]


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.text("aİß (.'\\"), st.lists(st.text("aİß(.'\\", max_size=2)))
def test_highlighting_never_changes_the_text(text, words):
    remarks = Remarks(matched=tuple(words[::2]), opposed=tuple(words[1::2]))
    assert "".join(it.text for it in highlight(text, remarks)) == text


def test_every_answer_is_in_one_group_and_every_question_opens(open_tab):
    tab = open_tab()
    for question in tab.client.get("/api/class").json()["questions"]:
        view = tab.client.get(f"/api/questions/{question['id']}").json()
        assert sorted(id_ for group in view["groups"] for id_ in group) == sorted(view["answers"])
        assert sum(len(it["students"]) for it in view["answers"].values()) == question["total"]


def test_a_mark_reaches_twins_and_teaches_the_rest(open_tab):
    tab = open_tab()
    before = tab.load()["The battery has gone flat."]
    view = tab.mark(FLAT, 2).json()
    after = tab.load()
    assert (view["marked"], after[FLAT]["students"]) == (2, [["Student 04", 2], ["Student 05", 2]])
    assert after["The battery has gone flat."] != before
    tab.mark(FLAT, None, was=2)
    assert tab.load()["The battery has gone flat."] == before


def test_common_wrong_answers_gather_wordings_and_follow_the_marks(open_tab):
    tab = open_tab()
    flat = [tab.ids[FLAT], tab.ids["The battery has gone flat."]]
    tab.mark(FLAT, 0)
    assert tab.mark("The battery has gone flat.", 0).json()["mistakes"][0] == {"students": 3, "answers": flat}
    assert not any(flat[0] in it["answers"] for it in tab.mark(FLAT, 1, was=0).json()["mistakes"])


def test_marks_out_of_range_or_out_of_date_are_refused(open_tab):
    tab, other = open_tab(), open_tab()
    assert [tab.mark(FLAT, it).status_code for it in (-1, 2.01, "NaN", "many", 0.25)] == [
        400,
        400,
        400,
        422,
        200,
    ]
    assert other.mark(FLAT, 2).status_code == 409
    assert other.load()[FLAT]["saved"] == 0.25


def test_a_tab_from_before_the_points_changed_cannot_mark(open_tab, quiz):
    old = open_tab()
    old.mark(FLAT, 1)
    quiz(["Something new.", FLAT], points=6)
    new = open_tab()
    assert new.load()[FLAT]["points"] == 3
    old.client = new.client
    assert "Reload the page" in old.mark(FLAT, 2, was=1).json()["detail"]


def test_the_exports_own_marks_are_kept_until_the_page_replaces_them(open_tab, quiz):
    quiz(marks={4: 0, 5: 1})
    tab = open_tab()
    shown = tab.load()[FLAT]
    assert (shown["marked"], shown["saved"], [points for _, points in shown["students"]]) == (
        True,
        None,
        [0, 1],
    )
    tab.mark(FLAT, 2)
    assert [points for _, points in tab.load()[FLAT]["students"]] == [2, 2]


def test_the_gradebook_is_the_one_that_grade_writes(open_tab):
    tab = open_tab()
    tab.mark(FLAT, 0.5)
    assert "could not read 1 answer" in tab.export("moodle", accept_proposals=True).json()["detail"]
    tab.mark(next(text for text in tab.ids if "[picture" in text), 0)
    assert "unreviewed" in tab.export("moodle").json()["detail"]
    overview = tab.client.get("/api/class").json()
    flagged = sum(it["flagged"] for it in overview["questions"])
    for format_ in overview["formats"]:
        notes = tab.export(format_["name"], accept_proposals=True).json()["notes"]
        assert notes[-1].startswith(f"{flagged} flagged")
    canvas = tab.export("canvas", assignment="Week 3", out_of=20, accept_proposals=True).json()
    assert re.search(rb"Week 3\s+Points Possible,.*,20.00", b64decode(canvas["base64"]))
    assert tab.export("pdf").status_code == 400

    command(
        "grade", "quiz.csv", "--key", "key.csv", "--model", "light", "--marks", "mine", "--out", "out.csv"
    )
    assert b64decode(tab.export("csv").json()["base64"]) == Path("out.csv").read_bytes()


def test_lost_answers_are_marked_one_student_at_a_time(open_tab, quiz):
    quiz(["#NAME?", "#NAME?", FLAT])
    tab = open_tab()
    [first], [second], _ = tab.view["groups"]
    assert (tab.view["unreadable"], tab.view["mistakes"], tab.view["answers"][first]["points"]) == (
        2,
        [],
        None,
    )
    view = tab.client.post(f"{tab.path}/marks", json=[{"answer": first, "points": 2, "was": None}]).json()
    assert [view["answers"][it]["points"] for it in (first, second)] == [2, None]
    command("grade", "quiz.csv", "--key", "key.csv", "--model", "light", "--out", "out.csv")
    assert sorted(row["points"] for row in read_rows("out.csv")[:2]) == ["", "2"]


def test_with_a_token_only_the_empty_page_is_public(review):
    client = TestClient(review(Access(token="a-token-for-these-tests")), "http://localhost")
    assert [client.get(it).status_code for it in ("/", "/static/main.js", "/api/class")] == [200, 200, 401]


def test_the_command_saves_marks_that_survive_a_kill_and_logs_no_answer(open_tab):
    arguments = ["review", "quiz.csv", "--key", "key.csv", "--model", "light", "--port", "0", "--no-browser"]
    with subprocess.Popen(
        [sys.executable, "-m", "rtefw", *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env={name: value for name, value in os.environ.items() if name != "RTEFW_TOKEN"},
    ) as server:
        try:
            url = next(
                found[0] for line in server.stdout if (found := re.search(r"http://127\.0\.0\.1\S+", line))
            )
            with httpx2.Client(base_url=url, trust_env=False, timeout=60) as client:
                assert Tab(client).mark(FLAT, 1.5).status_code == 200
        finally:
            server.kill()
        assert server.stdout.read() == ""
    assert open_tab().load()[FLAT]["saved"] == 1.5


def test_a_point_is_not_called_missed_under_full_marks(open_tab):
    tab = open_tab()
    assert {kind for _, kind in tab.load()[FLAT]["clauses"]} == {"missed"}
    tab.mark(FLAT, 2)
    assert {kind for _, kind in tab.load()[FLAT]["clauses"]} == {"words-not-found"}


def test_item_marks_are_saved_guarded_and_used_by_the_command(rubric_quiz, open_tab):
    tab, other, birds = open_tab(), open_tab(), "Birds carry it up."
    assert [(item["name"], item["points"]) for item in tab.view["items"]] == [
        ("rise", 1),
        ("<i>cloud</i>", 2),
        ("boil", -1),
    ]
    for item, share in ("rise", 0), ("<i>cloud</i>", 1), ("boil", 0):
        assert tab.mark(birds, share, item=item).status_code == 200
    shown = tab.load()[birds]
    assert (shown["points"], shown["marked"], shown["feedback"]) == (2, True, "Say how it rises.")
    assert other.mark(birds, 1, item="rise").status_code == 409
    assert [tab.mark(birds, 2, 0, "rise").status_code, tab.mark(birds, 1, item="wind").status_code] == [
        400
    ] * 2
    command("grade", "quiz.csv", "--key", "key.csv", "--model", "light", "--out", "grades.csv")
    assert read_rows("grades.csv")[1]["points"] == "2"
    assert b64decode(tab.export("csv").json()["base64"]) == Path("grades.csv").read_bytes()


def test_where_tags_are_the_answer_they_are_shown_and_marked_apart(rubric_quiz, open_tab):
    tab = Tab(open_tab().client, 1)
    assert tab.view["references"] == ["<h1>Hello</h1>"]
    tab.mark("Hello", 0.25)
    saved = {text: answer["saved"] for text, answer in tab.load().items()}
    assert saved == {"<h1>Hello</h1>": None, "<b>Hello</b>": None, "Hello": 0.25}


def test_words_are_highlighted_inside_a_chinese_sentence():
    spans = highlight("水会蒸发成气体", Remarks(matched=("蒸发",)))
    assert spans == [("水会", "plain"), ("蒸发", "matched"), ("成气体", "plain")]


def test_wrong_numbers_are_one_mistake_only_if_they_are_the_same(quiz, open_tab):
    quiz(["32 km/h", "32 km/h.", "60 km/h", "61 km/h"])
    write_rows("key.csv", [{"question_id": "bulb", "reference_answer": "15 km/h"}])
    assert [mistake["students"] for mistake in open_tab().view["mistakes"]] == [2]
