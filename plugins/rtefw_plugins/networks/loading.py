"""Loading a model, with no code and no pickle from its folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rtefw.plugin import RtefwError


@contextmanager
def loading(folder: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # A damaged file can raise anything, in any of several libraries.
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        cause = f"it lacks {cause}" if isinstance(error, KeyError) else cause
        raise RtefwError(
            f"{folder}: the model cannot be loaded ({cause}). Download it again, or choose another."
        ) from error


def best_device() -> str:
    import torch

    return "cuda" if torch.cuda.is_available() else "cpu"


def keeping_length(tokenizer: Any) -> Any:
    """The tokenizer, no longer cutting or padding to any length that its file names."""
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer


@contextmanager
def _quietly() -> Iterator[None]:
    from transformers.utils import logging

    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()


@_quietly()
def pretrained(folder: Path, kind: str) -> tuple[Any, Any]:
    """The tokenizer and the model, on the best device. `kind` names an auto class, such as `AutoModel`."""
    import torch
    import transformers

    safely: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **safely)
    model, report = getattr(transformers, kind).from_pretrained(
        folder,
        use_safetensors=True,
        # Left open, the model's config could name a kernel to download and run.
        attn_implementation="eager",
        dtype=torch.float32,
        output_loading_info=True,
        **safely,
    )
    # transformers fills a missing weight with random numbers. A bare encoder's pooler is not used.
    unused = ("pooler.",) if kind == "AutoModel" else ()
    if missing := sorted(key for key in report["missing_keys"] if not key.startswith(unused)):
        raise KeyError(missing[0])
    return tokenizer, model.to(best_device()).eval().requires_grad_(False)
