import json
import shutil
import sqlite3
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from support import bytes_kept_after_long_words

from rtefw.plugin import RtefwError, cache_folder
from rtefw_plugins.words.encoder import EncoderCosine, _in_memory

TOKENS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "狗", "猫", "小", "犬", ".", "x"]
WORDS = ["狗", "小狗", "猫", "小小犬"]


@pytest.fixture(scope="module", params=["bert", "electra"])
def tiny(request, tmp_path_factory, skip_without):
    """With random weights: an encoder that rtefw runs itself, and one that it leaves to transformers."""
    if not all(map(find_spec, ("torch", "transformers"))):
        skip_without("the extra 'neural'")
    import torch
    from transformers import AutoConfig, AutoModel, BertTokenizer

    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = AutoConfig.for_model(request.param, vocab_size=len(TOKENS), initializer_range=0.3, **sizes)
    model = AutoModel.from_config(config).eval()
    tokenizer = BertTokenizer(
        vocab={token: number for number, token in enumerate(TOKENS)}, do_lower_case=False
    )
    folder = tmp_path_factory.mktemp("tiny")
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    states = [
        model(**tokenizer(word, return_tensors="pt")).last_hidden_state[0].detach().numpy() for word in WORDS
    ]
    return folder, states


@pytest.fixture
def folder(tiny):
    return Path(shutil.copytree(tiny[0], "encoder"))


@pytest.fixture
def encoded(monkeypatch):
    """The words that reach the network."""
    seen, encode = [], EncoderCosine._encode
    monkeypatch.setattr(
        EncoderCosine, "_encode", lambda self, words: seen.extend(words) or encode(self, words)
    )
    return seen


def scores(model="encoder"):
    """As a new process gives them."""
    _in_memory.cache_clear()
    return EncoderCosine(model=model).score(WORDS, ["狗"] * len(WORDS))


def describe(folder, pooling, *more):
    modules = [
        {"type": f"sentence_transformers.models.{kind}", "path": "pool"} for kind in ("Pooling", *more)
    ]
    (folder / "modules.json").write_text(json.dumps(modules))
    (folder / "pool").mkdir()
    (folder / "pool" / "config.json").write_text(json.dumps({"pooling_mode_lasttoken": False, pooling: True}))


@pytest.mark.parametrize("pooling", [None, "pooling_mode_mean_tokens", "pooling_mode_cls_token"])
def test_scores_are_cosines_of_the_pooled_states(pooling, tiny, folder):
    if pooling:
        describe(folder, pooling, "Normalize")
    vectors = np.array([it[0] if pooling == "pooling_mode_cls_token" else it.mean(axis=0) for it in tiny[1]])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    assert scores() == pytest.approx(np.maximum(vectors @ vectors[0], 0), abs=1e-5)
    assert scores()[0] == 1


def test_unknown_words(folder):
    unknown = ["", " ", "...", "小鲸", "狗" * 100, "狗\ud800"]
    backend = EncoderCosine(model="encoder")
    assert np.isnan(backend.score(unknown, ["狗"] * len(unknown))).all()
    assert backend.score(["貓"], ["猫"]) == 1
    assert backend.score([], []).shape == (0,)


@pytest.mark.parametrize("file", ["tokenizer_config.json", "sentence_bert_config.json"])
def test_either_file_of_settings_can_ask_for_lower_case(file, folder):
    describe(folder, "pooling_mode_mean_tokens")
    assert np.isnan(EncoderCosine(model="encoder").score(["X"], ["x"]))
    settings = json.loads((folder / "tokenizer_config.json").read_text())
    (folder / file).write_text(json.dumps(settings | {"do_lower_case": True}))
    assert EncoderCosine(model="encoder").score(["X"], ["x"]) == pytest.approx(1)


def test_each_word_is_encoded_once_until_the_model_changes(folder, encoded):
    assert np.array_equal(scores(), scores())
    EncoderCosine(model="encoder").score(["鲸", "鲸"], ["狗", "犬"])
    EncoderCosine(model="encoder").score(["鲸"], ["犬"])
    assert sorted(encoded) == sorted([*WORDS, "鲸", "犬"])
    encoded.clear()
    describe(folder, "pooling_mode_cls_token")
    scores()
    assert sorted(encoded) == sorted(WORDS)


def test_features_with_one_encoder_share_its_vectors_in_memory(folder, encoded):
    expected = scores()
    shutil.rmtree(cache_folder())
    assert np.array_equal(EncoderCosine(model="encoder").score(WORDS, ["狗"] * len(WORDS)), expected)
    assert sorted(encoded) == sorted(WORDS)


def test_a_damaged_cache_is_made_again(folder, encoded):
    expected = scores()
    [file] = cache_folder().rglob("*.sqlite")
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("UPDATE vectors SET vector = zeroblob(64) WHERE rowid = 1")
    encoded.clear()
    assert scores() == pytest.approx(expected, abs=1e-6)
    assert len(encoded) == 1
    file.write_bytes(b"not a database" * 100)
    assert scores() == pytest.approx(expected, abs=1e-6)


def edit_config(folder, **changes):
    file = folder / "config.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))


FAULTS = {
    "has no model.safetensors": lambda it: (it / "model.safetensors").rename(it / "pytorch_model.bin"),
    "cannot be loaded": lambda it: (it / "model.safetensors").write_bytes(b"cut short"),
    "it lacks .encoder.layer.1": lambda it: edit_config(it, num_hidden_layers=2),
    "custom code": lambda it: edit_config(it, model_type="mine", auto_map={"AutoConfig": "mine.Config"}),
    "default prompt": lambda it: (it / "config_sentence_transformers.json").write_text(
        '{"default_prompt_name": "query"}'
    ),
    "Dense module": lambda it: describe(it, "pooling_mode_mean_tokens", "Dense"),
    "only mean or cls": lambda it: describe(it, "pooling_mode_max_tokens"),
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_faulty_model_is_refused(message, folder):
    FAULTS[message](folder)
    with pytest.raises(RtefwError, match=message):
        scores()


def test_very_long_words_are_not_kept_in_memory(folder):
    backend = EncoderCosine(model="encoder")
    assert bytes_kept_after_long_words(backend) < 400_000
