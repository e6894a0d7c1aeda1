import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from rtefw.plugin import Arc, RtefwError, Source
from rtefw_plugins.syntax import SPACY_EN, Spacy


def parse(folder, text="The bulbs glowed.", **options):
    (document,) = Spacy(model=Source(str(folder)), **options).analyze([text])
    return document


def write_package(parent):
    """A package that fails the test if it is imported."""
    package = parent / "en_core_web_sm"
    package.mkdir(parents=True)
    (package / "__init__.py").write_text("raise SystemExit('the package was imported')")
    return package


@pytest.mark.parametrize("level", ["", "en_core_web_sm", "en_core_web_sm/en_core_web_sm-3.8.0"])
def test_a_wheel_its_package_and_its_pipeline_load_without_running_code(spacy_model, tmp_path, level):
    shutil.copytree(spacy_model, write_package(tmp_path / "wheel") / "en_core_web_sm-3.8.0")
    assert parse(tmp_path / "wheel" / level).arcs == (Arc("bulb", "the", "det"), Arc("glow", "bulb", "nsubj"))


def test_an_installed_package_is_found_without_importing_it(tmp_path, monkeypatch):
    package = write_package(tmp_path / "site")
    monkeypatch.delitem(sys.modules, "en_core_web_sm", raising=False)
    monkeypatch.syspath_prepend(tmp_path / "site")
    assert SPACY_EN.find() == package


def test_nothing_is_found_without_the_package(monkeypatch):
    monkeypatch.delitem(sys.modules, "en_core_web_sm", raising=False)
    monkeypatch.setattr(sys, "path", [])
    assert SPACY_EN.installed() is None


@pytest.mark.usefixtures("spacy_library")
@pytest.mark.parametrize(
    ("files", "message"),
    [
        (["notes.txt"], "not a spaCy pipeline"),
        (["a/config.cfg", "b/config.cfg"], r"several spaCy pipelines \(a, b\)"),
        (["config.cfg"], "cannot load this pipeline"),
        (["config.cfg", "tokenizer/pkuseg_model/features.pkl"], "a pickle can run code"),
    ],
)
def test_a_folder_that_is_no_pipeline_is_refused(tmp_path, files, message):
    for file in (tmp_path / "model" / name for name in files):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("text")
    with pytest.raises(RtefwError, match=message):
        parse(tmp_path / "model")


def test_a_pipeline_without_a_parser_is_refused(spacy_library, tmp_path):
    spacy_library.blank("en").to_disk(tmp_path / "blank")
    with pytest.raises(RtefwError, match="no dependency parser"):
        parse(tmp_path / "blank")


def test_a_text_beyond_spacys_limit_is_named(spacy_model):
    with pytest.raises(RtefwError, match=r"'word word.*1,500,000 characters"):
        parse(spacy_model, "word " * 300_000)


def test_a_pipeline_without_a_lemmatizer_needs_word_forms(spacy_library, spacy_model, tmp_path):
    spacy_library.load(spacy_model, exclude=["lemmatizer", "ner"]).to_disk(tmp_path / "forms")
    with pytest.raises(RtefwError, match="no lemmatizer"):
        parse(tmp_path / "forms")
    assert Arc("glowed", "bulbs", "nsubj") in parse(tmp_path / "forms", lemmas=False).arcs


@pytest.mark.usefixtures("spacy_library")
def test_chinese(skip_without):
    package = find_spec("zh_core_web_md")
    if not package or not find_spec("spacy_pkuseg"):
        skip_without("zh_core_web_md and spacy-pkuseg")
    document = parse(Path(package.origin).parent, "我喜欢猫。", lemmas=False)
    assert document.arcs == (Arc("喜欢", "我", "nsubj"), Arc("喜欢", "猫", "dobj"))
