"""The HTTP service, in process and as a command on loopback."""

import asyncio
import json
import logging
import os
import signal
import subprocess
import sys
import threading
from importlib.resources import files
from importlib.util import find_spec
from types import SimpleNamespace
from urllib.request import Request, urlopen

import pytest
from support import command

if not find_spec("fastapi"):
    pytest.skip("needs the extra 'web'", allow_module_level=True)

from fastapi.testclient import TestClient

import rtefw
from rtefw.web.access import Access
from rtefw.web.service.app import MOST_BYTES, service
from rtefw.web.service.batching import Batcher
from rtefw.web.service.models import load_listed, scorer_on_first_use

ICE = {"question": "What happens to the ice?", "references": ["The ice melts into water."], "points": 2}
SECRET = "my private answer"


@pytest.fixture(scope="module")
def scorer(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RTEFW_CACHE", str(tmp_path_factory.mktemp("cache")))
        rtefw.run("quickstart-words", out=(run := tmp_path_factory.mktemp("words") / "run"))
        yield rtefw.WordScorer(run)


@pytest.fixture
def client(grader):
    def make(grader=grader, words=None, access=None, wait=30):
        return TestClient(
            service(access or Access(), {"light": grader}, {"words": words}, wait), "http://localhost"
        )

    return make


def test_grades_are_those_of_python(client, grader):
    texts = ["It turns to water.", "It freezes.", "", "It turns to liquid."]
    answers = [ICE | {"answer": text} for text in texts]
    alone = client().post("/grade", json=answers[3]).json()
    answers[0]["mark"] = 2
    grades = client().post("/grade/batch", json={"answers": answers}).json()["grades"]
    expected = grader.grade_texts(texts, ICE["references"], ICE["question"], points=2, marks={texts[0]: 2})
    for name in ("label", "score", "points", "confidence", "review", "reason", "by_teacher"):
        assert [grade[name] for grade in grades] == [getattr(grade, name) for grade in expected]
    assert alone["score"] == grader.grade_text(texts[3], ICE["references"], ICE["question"]).score
    assert alone["score"] < grades[3]["score"]
    assert client().post("/grade/batch", json={"answers": []}).json() == {"grades": []}


def test_an_unreadable_answer_is_said_to_need_a_mark(client):
    answers = [ICE | {"answer": text} for text in ("冰在温暖的房间里会融化成水。", "#NAME?", "It freezes.")]
    grades = client().post("/grade/batch", json={"answers": answers}).json()["grades"]
    assert [grade["needs_mark"] for grade in grades] == [True, True, False]


def test_word_pairs_are_scored_and_unknown_words_are_null(client, scorer):
    line = files("rtefw.recipes").joinpath("data/demo-word-pairs.tsv").read_text("utf-8").splitlines()[1]
    first, second, _ = line.split("\t")
    pairs = [{"word1": first, "word2": second}, {"word1": first, "word2": "qqq"}]
    served, score = client(words=lambda: scorer), scorer.similarity(first, second)
    assert served.post("/similarity", json=pairs[0]).json() == {"score": score}
    assert served.post("/similarity/batch", json={"pairs": pairs}).json() == {"scores": [score, None]}
    assert served.post("/similarity/batch", json={"pairs": []}).json() == {"scores": []}


def test_a_missing_word_model_is_logged_once_and_stops_no_grading(client, caplog):
    served = client(words=scorer_on_first_use("nonesuch"))
    for _ in range(2):
        assert served.post("/similarity", json={"word1": "a", "word2": "b"}).status_code == 503
    assert len(caplog.messages) == 1
    assert served.post("/grade", json=ICE | {"answer": "water"}).status_code == 200


def test_a_word_model_that_failed_to_load_is_tried_again_later(client, monkeypatch, tmp_path):
    now = [0]
    monkeypatch.setattr("rtefw.web.service.models.monotonic", lambda: now[0])
    served = client(words=scorer_on_first_use(str(tmp_path / "run")))
    pair = {"word1": "狗", "word2": "犬"}
    assert served.post("/similarity", json=pair).status_code == 503
    rtefw.run("quickstart-words", out=tmp_path / "run")
    assert served.post("/similarity", json=pair).status_code == 503
    now[0] = 60
    assert served.post("/similarity", json=pair).status_code == 200


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({"model": "cilin"}, 404),
        ({"model": str(files("rtefw.recipes") / "models" / "light")[-100:]}, 404),
        ({"references": [" "]}, 400),
        ({"references": []}, 422),
        ({"reference": "misspelt key"}, 422),
        ({"mark": float("nan")}, 422),
        ({"points": 0}, 422),
        ({"answer": SECRET + "\ud800"}, 422),
        ({"answer": SECRET * 3000}, 422),
        ({"answer": SECRET * 2900, "references": [f"{n} " + "r" * 2000 for n in range(100)]}, 413),
        ({"question": "x" * MOST_BYTES}, 413),
    ],
)
def test_bad_requests_are_refused_without_the_answer(client, caplog, change, status):
    caplog.set_level(logging.DEBUG)
    body = json.dumps(ICE | {"answer": SECRET} | change)
    reply = client().post("/grade", content=body, headers={"Content-Type": "application/json"})
    assert reply.status_code == status
    assert SECRET not in reply.text + caplog.text


def test_a_crash_leaves_the_answer_out_of_the_log(client, caplog):
    def crash(classes):
        raise KeyError(classes[0][0].text)

    reply = client(SimpleNamespace(grade_classes=crash)).post("/grade", json=ICE | {"answer": SECRET})
    assert reply.status_code == 500
    assert "KeyError" in caplog.text
    assert SECRET not in reply.text + caplog.text


def test_a_token_guards_all_but_health_and_documentation(client):
    served = client(access=Access(token="t" * 16))
    for path in ("/health", "/docs", "/openapi.json", "/static/swagger-ui-bundle.js", "/static/docs.js"):
        assert served.get(path).status_code == 200
    assert served.get("/models").status_code == served.post("/grade", json={}).status_code == 401
    models = served.get("/models", headers={"Authorization": "Bearer " + "t" * 16}).json()
    assert models == {"graders": ["light"], "word_models": ["words"]}
    assert "//" not in served.get("/docs").text


def test_waiting_requests_share_a_batch_and_fail_alone():
    batches, started, finish = [], threading.Event(), threading.Event()

    def invert(numbers):
        batches.append(numbers)
        started.set()
        finish.wait()
        return [1 / number for number in numbers]

    async def ask():
        batcher = Batcher(invert, longest_wait=30)
        first = asyncio.create_task(batcher(1, 1))
        await asyncio.to_thread(started.wait)
        rest = [asyncio.create_task(batcher(number, 1)) for number in (2, 0, 4)]
        await asyncio.sleep(0)
        finish.set()
        return await asyncio.gather(first, *rest, return_exceptions=True)

    one, half, fault, quarter = asyncio.run(ask())
    assert (one, half, type(fault), quarter) == (1, 0.5, ZeroDivisionError, 0.25)
    assert batches[:2] == [[1], [2, 0, 4]]


def test_a_busy_model_refuses_at_once_and_recovers(client, grader):
    started, finish = threading.Event(), threading.Event()

    def slow(classes):
        started.set()
        finish.wait()
        return grader.grade_classes(classes)

    served, body = client(SimpleNamespace(grade_classes=slow), wait=0), ICE | {"answer": "water"}
    first = threading.Thread(target=served.post, args=["/grade"], kwargs={"json": body})
    first.start()
    started.wait()
    refused, health = served.post("/grade", json=body), served.get("/health")
    finish.set()
    first.join()
    assert (refused.status_code, refused.headers["Retry-After"], health.status_code) == (503, "1", 200)
    assert served.post("/grade", json=body).status_code == 200


def test_models_are_named_after_their_folders_unless_renamed():
    assert load_listed(["light", "runs/a/", "b=runs/other/a"], str) == {
        "light": "light",
        "a": "runs/a/",
        "b": "runs/other/a",
    }
    with pytest.raises(rtefw.RtefwError, match="NAME=other/a"):
        load_listed(["runs/a", "other/a"], str)


def test_the_command_refuses_a_model_that_cannot_grade():
    result = command("serve", "--model", "cilin", "--port", 0)
    assert result.returncode == 1
    assert result.stderr.startswith("Error: This model predicts similarities")


@pytest.mark.skipif(os.name == "nt", reason="needs SIGINT")
def test_the_command_serves_until_interrupted_and_prints_no_answer():
    arguments = [sys.executable, "-m", "rtefw", "serve", "--model", "light", "--port", "0"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
        try:
            url = next(word for line in server.stdout for word in line.split() if word.startswith("http://"))
            body = json.dumps(ICE | {"answer": SECRET}).encode()
            with urlopen(Request(f"{url}grade", body, {"Content-Type": "application/json"})) as reply:
                assert json.load(reply)["points"] == 0
        finally:
            server.send_signal(signal.SIGINT)
        assert server.stdout.read() == ""
    assert url.startswith("http://127.0.0.1:")
    assert server.returncode == 0


def test_a_picture_is_flagged_and_is_no_blank(client):
    grade = client().post("/grade", json=ICE | {"answer": '<p><img src="melting.png"></p>'}).json()
    assert (grade["review"], grade["reason"]) == (True, "It has a picture, which the grader cannot see.")


def test_a_rubric_with_item_marks(client):
    items = [
        {"name": "rise", "references": ["The water evaporates."], "feedback": "Say how it rises."},
        {"name": "cloud", "references": ["Clouds form."], "points": 2},
    ]
    asked = {"answer": "It goes up.", "items": items, "item_marks": {"rise": 0, "cloud": 1}}
    reply = client().post("/grade", json=asked).json()
    assert (reply["points"], reply["feedback"], reply["by_teacher"]) == (2, "Say how it rises.", True)
    assert [(item["name"], item["points"], item["out_of"]) for item in reply["items"]] == [
        ("rise", 0, 1),
        ("cloud", 2, 2),
    ]
    assert client().post("/grade", json=asked | {"points": 1.5}).json()["points"] == 1.5


@pytest.mark.parametrize(
    ("fields", "status", "message"),
    [
        ({"kind": "nmber"}, 400, "no kind 'nmber'"),
        ({"step": 3}, 400, "a step of 3"),
        ({"item_marks": {"wind": 1}}, 400, "no item 'wind'"),
        ({"item_marks": {"wind": 2}}, 422, "item_marks"),
        ({"items": [{"references": ["x"], "points": -1}]}, 400, "only penalties"),
        ({"references": []}, 422, ""),
        ({"items": [{"references": ["It melts."] * 10}] * 100, "answer": "long " * 2000}, 413, "comparisons"),
    ],
)
def test_a_faulty_or_costly_rubric_is_refused(client, fields, status, message):
    reply = client().post("/grade", json=ICE | {"answer": "It melts."} | fields)
    assert reply.status_code == status
    assert message in reply.text


def test_a_kind_with_a_tolerance_and_the_cost_of_a_list(client):
    asked = {"references": ["9.8 m/s"], "answer": "9.9 m/s", "kind": "number", "feedback": "Measure again."}
    replies = [client().post("/grade", json=asked | {"tolerance": given}).json() for given in ("2%", "0.05")]
    assert [(reply["points"], reply["feedback"]) for reply in replies] == [(1, ""), (0, "Measure again.")]
    replies = [client().post("/grade", json=asked | {"tolerance": given}) for given in (0.2, 1, 0, 1e-5)]
    assert [reply.json()["points"] for reply in replies] == [1, 1, 0, 0]
    for given in (-1, True, [1]):
        assert client().post("/grade", json=asked | {"tolerance": given}).status_code in (400, 422)
    listed = {"references": ["tin, iron, gold, lead, zinc, copper"], "answer": "tin", "kind": "list"}
    assert client().post("/grade/batch", json={"answers": [listed] * 1000}).status_code == 413
