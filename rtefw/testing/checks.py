"""The checks. Each raises AssertionError with what the plugin did and what to do about it."""

import json
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import fields, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from rtefw.engine.recipe.convert import Paths, construct
from rtefw.engine.recipe.tree import Node, Place
from rtefw.errors import RtefwError
from rtefw.files.state import load_state, save_state
from rtefw.plugin import LearnsFrom, RubricItem
from rtefw.plugin.base import NAME, description
from rtefw.testing.extractors import ExtractorSubject
from rtefw.testing.samples import ANSWERS
from rtefw.testing.scorers import ScorerSubject
from rtefw.testing.subject import Subject


def checks_for(subject: Subject[Any]) -> Iterator[Callable[[Any], None]]:
    yield from (check_description, check_options, check_results, check_awkward_input, check_determinism)
    if subject.plugin.role != "reader":
        yield check_batch_equals_rows
    if isinstance(subject, ExtractorSubject):
        yield check_gold_is_not_read
    if isinstance(subject, ScorerSubject):
        yield check_recognition
    if subject.learns:
        yield check_saving_and_loading


def check_description(subject: Subject[Any]) -> None:
    """It has a name that a recipe can use, a summary, and a description of each option."""
    cls = type(subject.plugin)
    is_well_named = re.fullmatch(NAME, getattr(cls, "name", ""))
    subject.require(is_well_named, "needs a `name` of lower-case words and hyphens, such as long-words.")
    subject.require(description(cls), "has no docstring. Its first line is shown by `rtefw plugins`.")
    for field in fields(cls):
        problem = f"does not describe '{field.name}'. Write `{field.name}: TYPE = option(DEFAULT, TEXT)`."
        subject.require(field.metadata.get("description"), problem)


def check_options(subject: Subject[Any]) -> None:
    """Its options can be written to a recipe or a saved model, and read again."""
    options = subject.plugin.spec()
    del options["name"]
    try:
        written = Node.of(json.loads(json.dumps(options)), Place(subject.title))
        construct(type(subject.plugin), written, Paths(must_exist=False))
    except (TypeError, RtefwError) as error:
        subject.require(False, f"has options that a recipe cannot hold ({error}). Mend their types.")


def check_results(subject: Subject[Any]) -> None:
    """Its results, remarks included, have the shapes, names and types of its role."""
    subject.require(subject.results, "gave nothing for the sample.")


def check_awkward_input(subject: Subject[Any]) -> None:
    """Odd texts and matrices give finite values, and a damaged file gives an `RtefwError`."""
    subject.try_awkward()


def check_determinism(subject: Subject[Any]) -> None:
    """Fitting and applying it again gives the same."""
    remedy = "Seed every random choice, and use zlib.crc32 where `hash` would be."
    check_results(subject)
    # As in another process, where Python salts the hash of a string differently.
    salted = {"hash": lambda value: hash((value, "salt") if isinstance(value, str | bytes) else value)}
    names = vars(sys.modules[type(subject.plugin).__module__])
    with patch.dict(names, {} if "hash" in names else salted):
        again = subject.apply(subject.fit(), subject.items)
    subject.require_same(again, "the second time", remedy)


def check_batch_equals_rows(subject: Subject[Any]) -> None:
    """Each item gets the same alone as among others, within the plugin's `tolerance`."""
    alone = [subject.apply(subject.fitted, [item])[0] for item in subject.items]
    remedy = "No row may depend on the others: learn statistics in `fit`. For rounding, raise `tolerance`."
    subject.require_same(alone, "on its own", remedy)


def check_gold_is_not_read(subject: ExtractorSubject) -> None:
    """Gold changes nothing at prediction, nor in fitting unless it declares that it learns from labels."""
    remedy = "Read gold only in `fit`, and set `learns_from` to LearnsFrom.LABELS."
    subject.require_same(subject.apply(subject.fitted, subject.pairs), "when the pairs had gold", remedy)
    if subject.plugin.learns_from == LearnsFrom.TEXTS:
        shown_gold = subject.plugin.with_state(replace(subject.plugin).fit(subject.batch(subject.pairs)))
        subject.require_same(subject.apply(shown_gold, subject.items), "when fitted with gold", remedy)


def check_recognition(subject: ScorerSubject) -> None:
    """A scorer can be made without options, and leaves ordinary explanations to the trained model."""
    try:
        type(subject.plugin)()
    except TypeError:
        subject.require(False, "needs a default for every option, since a key gives only its name.")
    for pair in ANSWERS[:10:5]:
        problem = f"claims the explanation {pair.references[0]!r}. `recognizes` should give 0 for it."
        subject.require(subject.sureness(RubricItem(pair.references[:1]), pair.question) <= 0.5, problem)


def check_saving_and_loading(subject: Subject[Any]) -> None:
    """All that it learns is in its state, which is the same after saving and loading."""
    remedy = "Keep all that is learned in the state, as arrays and JSON values."
    check_results(subject)
    with TemporaryDirectory() as folder:
        try:
            save_state(subject.fitted.state, Path(folder, "state.npz"))
            state = load_state(Path(folder, "state.npz"))
        except RtefwError as error:
            subject.require(False, f"cannot be saved. {error}")
    # Fitting on other data overwrites whatever `fit` keeps outside the state, such as a global.
    subject.fit(share=2 / 3)
    subject.require_same(
        subject.apply(subject.fitted.with_state(state), subject.items), "once loaded", remedy
    )
