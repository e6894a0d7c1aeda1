import json
import random
from pathlib import Path

import numpy as np
import pytest
from support import answer_rows, batch, batch_of

from rtefw.plugin import Pair, Point, Remarks, RtefwError, cache_folder
from rtefw_plugins.neural.embedding import MINILM, SentenceEmbedding
from rtefw_plugins.neural.nli import Nli

PITCH = "The pitch gets higher because the string vibrates faster."
READINGS = ("forward", "backward", "by_clause")
FILLER = "We tested it in class on Tuesday with a ruler and a box. "


def batch_for(answers, references, question=""):
    return batch([Pair(text=it, references=references, question=question) for it in answers])


def through_transformers(nli, inferences):
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    folder = nli._files.folder
    tokenizer, model = (
        it.from_pretrained(folder) for it in (AutoTokenizer, AutoModelForSequenceClassification)
    )
    positions = {label.lower(): position for position, label in model.config.id2label.items()}
    order = [positions[label] for label in ("entailment", "neutral", "contradiction")]
    with torch.no_grad():
        inputs = (tokenizer(*it, return_tensors="pt", return_token_type_ids=True) for it in inferences)
        logits = [model(**it).logits[0] for it in inputs]
    return torch.stack(logits).softmax(-1)[:, order].numpy()


@pytest.mark.parametrize("tiny", ["deberta", "bert", "roberta", "electra"], indirect=True)
def test_probabilities_are_those_of_transformers_at_any_length(tiny):
    generator, words = random.Random(0), answer_rows()[0]["answer"].split()
    sizes = [(1, 1), (2, 7), (30, 3), (31, 3), (150, 140), (255, 254)]
    inferences = [tuple(" ".join(generator.choices(words, k=size)) for size in pair) for pair in sizes]
    nli = Nli(**tiny)
    assert nli.infer(inferences) == pytest.approx(through_transformers(nli, inferences), abs=1e-4)


def test_a_real_model_agrees_with_transformers_and_nearly_so_in_bfloat16(xsmall):
    inferences = [("It sounds higher.", "The pitch rises."), ("The pitch falls.", PITCH), (FILLER, PITCH)]
    expected = through_transformers(Nli(), inferences)
    assert Nli(precision="float32").infer(inferences) == pytest.approx(expected, abs=1e-4)
    assert Nli(precision="bfloat16").infer(inferences) == pytest.approx(expected, abs=0.05)


def test_unnamed_labels_are_refused(tiny):
    file = Path(tiny["model"], "config.json")
    file.write_text(
        json.dumps(json.loads(file.read_text()) | {"id2label": {n: f"LABEL_{n}" for n in range(3)}})
    )
    with pytest.raises(RtefwError, match="has LABEL_0, LABEL_1, LABEL_2, where entailment"):
        Nli(**tiny).infer([("a", "b")])


def test_a_missing_weight_is_refused(tiny):
    from safetensors.numpy import load_file, save_file

    file = Path(tiny["model"], "model.safetensors")
    save_file({name: it.copy() for name, it in load_file(file).items() if "classifier" not in name}, file)
    with pytest.raises(RtefwError, match="cannot be loaded"):
        Nli(**tiny).infer([("a", "b")])


def test_each_pair_is_scored_once_and_its_text_is_not_kept(tiny, monkeypatch):
    nli, scored = Nli(**tiny), []
    logits = nli._classifier.logits
    monkeypatch.setattr(nli._classifier, "logits", lambda pairs: scored.extend(pairs) or logits(pairs))
    first = nli.extract(batch_of(["bulb1 wire2"] * 3, ["cell3"] * 3))
    assert np.array_equal(nli.extract(batch_of(["bulb1  wire2"], ["cell3"])), first[:1])
    assert sorted(scored) == [("bulb1 wire2", "cell3"), ("cell3", "bulb1 wire2")]
    assert not any(b"bulb1" in file.read_bytes() for file in cache_folder().rglob("*.sqlite"))


@pytest.mark.parametrize("joint", [" ", ". ", "", "，"])
def test_passages_fit_and_leave_nothing_out(xsmall, joint):
    generator = random.Random(0)
    text = joint.join(generator.choices(["The bulb", "电路", "1.5", "🙂", "x", "photosynthesis"], k=700))
    splitter = Nli()._splitter(96)
    passages = splitter.passages(text)
    assert "".join(filter(str.isalnum, "".join(passages))) == "".join(filter(str.isalnum, text))
    assert max(len(splitter._starts(it)) for it in passages) <= 100
    assert text.endswith(splitter.question_end(text))
    assert 20 <= len(splitter._starts(splitter.question_end(text))) <= 34


def test_a_typed_separator_is_no_separator(xsmall):
    classifier = Nli()._classifier
    [row] = classifier.encode([("one [SEP] two", "three")])
    assert row.ids.count(classifier.tokenizer.token_to_id("[SEP]")) == 2


def test_work_grows_linearly_when_both_texts_are_long(tiny):
    nli = Nli(**tiny)
    texts = [" ".join(f"The bulb{n} is on wire{k} now." for n in range(1500)) for k in (1, 2)]
    plan = nli._plan(nli._splitter(96), "", *texts)
    assert len(plan.points) == 1500
    assert len(list(plan.inferences())) < 4000


def test_a_flood_of_separators_fits_the_model(tiny):
    assert np.isfinite(Nli(**tiny).extract(batch_of(["[SEP]" * 900], ["[CLS] " * 900]))).all()


def test_a_relative_folder_is_saved_as_an_absolute_one(tiny):
    assert Nli(model=Path(tiny["model"]).name).spec()["model"] == tiny["model"]


def test_points_are_met_missed_or_contradicted(xsmall):
    answers = [
        "The string vibrates faster, so the pitch is higher.",
        "The pitch gets higher.",
        "The pitch gets higher because the string vibrates more slowly.",
    ]
    remarks = Nli().remarks(batch_for(answers, (PITCH,)))
    assert [point.text for point in remarks[0].points] == [
        "The pitch gets higher",
        "the string vibrates faster",
    ]
    assert [[point.verdict for point in it.points] for it in remarks] == [
        ["met", "met"],
        ["met", "missed"],
        ["met", "contradicted"],
    ]
    assert [bool(it.doubts) for it in remarks] == [False, False, True]


def test_a_contradiction_at_the_end_of_600_words_is_found(xsmall):
    answer = f"{PITCH} {FILLER * 50}But the string really vibrates more slowly, not faster."
    [remarks] = Nli().remarks(batch_for([answer], (PITCH,)))
    assert remarks.points[1] == ("the string vibrates faster", "contradicted")


def test_the_end_of_a_long_reference_counts(xsmall):
    [remarks] = Nli().remarks(batch_for(["The pitch gets lower."], (FILLER * 50 + PITCH,)))
    assert ("The pitch gets higher", "contradicted") in remarks.points


def test_matching_one_reference_and_contradicting_another_is_doubted(xsmall):
    answer = "The pitch gets higher because the string vibrates more slowly."
    [remarks] = Nli().remarks(batch_for([answer], ("The pitch gets higher.", "The string vibrates faster.")))
    assert remarks.points == (("The pitch gets higher", "met"),)
    assert "The string vibrates faster" in remarks.doubts[0]


def test_a_fragment_is_read_after_the_question(xsmall):
    rows = batch_for(["nucleus", "the cell wall"], ("the nucleus",), "Which part of a cell holds its DNA?")
    right, wrong = Nli().extract(rows)[:, 0]
    assert right > 0 > wrong


def test_sentence_embedding_is_the_cosine_of_mean_states(hub_model):
    plugin = SentenceEmbedding(model=hub_model(MINILM))
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model = (it.from_pretrained(plugin._files.folder) for it in (AutoTokenizer, AutoModel))
    with torch.no_grad():
        a, b = (model(**tokenizer(it, return_tensors="pt"))[0].mean(1) for it in ("It sounds higher.", PITCH))
    scores = plugin.score(["It sounds higher.", "", PITCH, FILLER * 50 + PITCH, FILLER * 50], [PITCH] * 5)
    assert scores[:3] == pytest.approx([torch.cosine_similarity(a, b).item(), 0, 1], abs=1e-5)
    assert scores[3] > scores[4]


def test_the_question_pasted_back_adds_nothing(hub_model):
    question = "What happens to the pitch of a string when you tighten it?"
    plugin = SentenceEmbedding(model=hub_model(MINILM), discount_question=True)
    assert plugin.extract(batch_for([question, PITCH], (PITCH,), question)) == pytest.approx([0, 1], abs=1e-4)


def test_only_the_closest_references_are_read_if_asked(tiny):
    references = ("cell1 cell2", "bulb1 wire2 wire3", "switch1")
    every = Nli(**tiny).extract(batch_for(["bulb1 wire2"], references))
    assert not np.allclose(every[0], every[1])
    closest = Nli(**tiny, most_references=1).extract(batch_for(["bulb1 wire2"], references))
    assert np.array_equal(closest, every[[1, 1, 1]])


def test_each_reading_can_be_asked_for_alone(tiny):
    rows, nothing = batch_of(["bulb1 wire2"], ["cell3. switch1"]), dict.fromkeys(READINGS, False)
    alone = [Nli(**tiny, **nothing | {it: True}).extract(rows) for it in READINGS]
    assert np.hstack(alone) == pytest.approx(Nli(**tiny).extract(rows))
    with pytest.raises(RtefwError, match="nothing to ask"):
        Nli(**tiny, **nothing)


def test_a_point_is_missed_only_if_no_extractor_finds_it_met():
    first = Remarks(points=(Point("a", "missed"), Point("b", "contradicted"), Point("c", "missed")))
    second = Remarks(points=(Point("a", "met"), Point("b", "met"), Point("c", "contradicted")))
    merged = Remarks.merged([Remarks(), first, second])
    assert [point.verdict for point in merged.points] == ["met", "contradicted", "missed"]
