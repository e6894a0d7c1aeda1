"""Loading a model through transformers, with no code and no pickle from its folder."""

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
        raise RtefwError(
            f"{folder}: the model cannot be loaded ({cause}). Download it again, or choose another."
        ) from error


def best_device() -> str:
    import torch

    return "cuda" if torch.cuda.is_available() else "cpu"


def pretrained(folder: Path, kind: str) -> tuple[Any, Any]:
    """The tokenizer and the model, on the best device. `kind` names an auto class, such as `AutoModel`."""
    import torch
    import transformers

    transformers.utils.logging.disable_progress_bar()
    transformers.utils.logging.set_verbosity_error()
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
        raise ValueError(f"the weights lack {missing[0]}")
    return tokenizer, model.to(best_device()).eval().requires_grad_(False)
