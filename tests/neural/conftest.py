import re
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest
from support import answer_rows

from rtefw_plugins.neural.nli import XSMALL

SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
LABELS = {0: "NEUTRAL", 1: "contradiction", 2: "Entailment"}


@pytest.fixture(scope="session")
def tiny_models(tmp_path_factory, skip_without):
    """Classifiers with random weights: three that rtefw runs itself, and an ELECTRA for all others."""
    if not all(map(find_spec, ("torch", "transformers"))):
        skip_without("the extra 'neural'")
    import torch
    import transformers

    texts = " ".join(row["question"] + row["reference"] + " " + row["answer"] for row in answer_rows())
    words = [*SPECIAL, *sorted(set(re.findall(r"\w+|\S", texts.lower()))), "."]
    tokenizer = transformers.BertTokenizer(vocab={word: number for number, word in enumerate(words)})
    shape = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2}
    common = shape | {"vocab_size": len(words), "initializer_range": 0.4, "id2label": LABELS}
    configs = {
        "deberta": transformers.DebertaV2Config(
            **common,
            pooler_hidden_size=16,
            relative_attention=True,
            position_buckets=256,
            share_att_key=True,
            position_biased_input=False,
            norm_rel_ebd="layer_norm",
            pos_att_type=["p2c", "c2p"],
        ),
        "bert": transformers.BertConfig(**common),
        "roberta": transformers.RobertaConfig(**common, max_position_embeddings=514, pad_token_id=0),
        "electra": transformers.ElectraConfig(**common, embedding_size=16),
    }
    root = tmp_path_factory.mktemp("tiny")
    for name, config in configs.items():
        torch.manual_seed(0)
        transformers.AutoModelForSequenceClassification.from_config(config).save_pretrained(root / name)
        tokenizer.save_pretrained(root / name)
    return root


@pytest.fixture(params=["deberta", "bert", "electra"])
def tiny(request, tiny_models):
    """Options that name a copy of a tiny model."""
    folder = Path(shutil.copytree(tiny_models / request.param, request.param)).absolute()
    return {"model": str(folder), "precision": "float32"}


@pytest.fixture
def xsmall(hub_model):
    return hub_model(XSMALL)
