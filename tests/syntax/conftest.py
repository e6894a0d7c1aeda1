"""Real models: spaCy's, and a tiny one that stanza's own trainers make from a real treebank."""

import json
import logging
from functools import cache
from importlib.util import find_spec

import pytest

SENTENCES = 600
COMMON = "--shorthand en_ewt --device cpu --save_name tiny.pt"
SMALL_LSTM = (
    "--no_pretrain --no_char --num_layers 1 --hidden_dim 32 --word_emb_dim 32 --tag_emb_dim 16 "
    "--deep_biaff_hidden_dim 32 --word_cutoff 2 --dropout 0.1 --word_dropout 0.1 --no_second_optim "
    "--optim adam --lr 0.01 --max_steps 150 --eval_interval 150"
)
SETTINGS = {
    "tokenize": "--lang en --emb_dim 16 --hidden_dim 16 --lr0 0.02 --steps 150 --eval_steps 150 "
    "--unit_dropout 0.05 --dropout 0.05 --batch_size 16",
    "mwt": "--dict_only",
    "pos": f"{SMALL_LSTM} --composite_deep_biaff_hidden_dim 8 --batch_size 32",
    "lemma": "--hidden_dim 32 --emb_dim 16 --pos_dim 16 --num_epoch 1 --lr 0.01 --max_dec_len 20",
    "depparse": f"{SMALL_LSTM} --batch_size 400 --no_checkpoint",
}


def train_stanza(treebank, folder, work):
    from stanza.models import lemmatizer, mwt_expander, parser, tagger, tokenizer
    from stanza.utils.datasets import conllu_to_text, prepare_tokenizer_data

    sentences = treebank.read_text(encoding="utf-8").split("\n\n")
    for part, chosen in {"train": sentences[:SENTENCES], "dev": sentences[SENTENCES:][:30]}.items():
        conllu, text = work / f"{part}.conllu", work / f"{part}.txt"
        conllu.write_text("\n\n".join(chosen) + "\n\n", encoding="utf-8")
        conllu_to_text.main([str(conllu), str(text)])
        prepare_tokenizer_data.main(
            [str(text), str(conllu), "-o", str(work / f"{part}.labels"), "-m", str(work / f"{part}.json")]
        )

    trees = {"train_file": "train.conllu", "eval_file": "dev.conllu", "output_file": "out.conllu"}
    characters = {
        "txt_file": "train.txt",
        "label_file": "train.labels",
        "mwt_json_file": "train.json",
        "dev_txt_file": "dev.txt",
        "dev_label_file": "dev.labels",
        "dev_conll_gold": "dev.conllu",
        "conll_file": "out.conllu",
    }
    trainers = {
        "tokenize": (tokenizer, characters),
        "mwt": (mwt_expander, trees | {"gold_file": "dev.conllu"}),
        "pos": (tagger, trees),
        "lemma": (lemmatizer, trees),
        "depparse": (parser, trees),
    }
    for processor, (trainer, files) in trainers.items():
        target = folder / "en" / processor
        target.mkdir(parents=True)
        paths = [f"--{key}={work / name}" for key, name in files.items()]
        trainer.main([*COMMON.split(), *SETTINGS[processor].split(), *paths, f"--save_dir={target}"])

    english = {processor: {"tiny": {}} for processor in trainers}
    english["packages"] = {"default": dict.fromkeys(trainers, "tiny")}
    (folder / "resources.json").write_text(json.dumps({"en": english, "english": {"alias": "en"}}))


@pytest.fixture(scope="session")
def stanza_library(skip_without):
    if not find_spec("stanza"):
        skip_without("the 'stanza' extra")
    import stanza
    import torch

    # On tiny models, threads only wait for one another.
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield stanza
    torch.set_num_threads(threads)


@pytest.fixture(scope="session")
def trained_once(stanza_library, tmp_path_factory):
    @cache
    def train(treebank):
        folder = tmp_path_factory.mktemp("stanza")
        train_stanza(treebank, folder, tmp_path_factory.mktemp("training"))
        logging.getLogger("stanza").setLevel(logging.INFO)  # Its default, which a trainer lowers.
        return folder

    return train


@pytest.fixture
def stanza_model(trained_once, real):
    return trained_once(real("ud") / "en_ewt-ud-dev.conllu")


@pytest.fixture(scope="session")
def spacy_library(skip_without):
    if not find_spec("spacy"):
        skip_without("the 'spacy' extra")
    import spacy

    return spacy


@pytest.fixture
def spacy_model(spacy_library, real):
    """The pipeline's own folder, however the resource is laid out."""
    return next(real("spacy-en").rglob("config.cfg")).parent
