"""Finds a language model's files, in a folder or on Hugging Face."""

import logging
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from daywise.programme import DaywiseError
from daywise.scoring.messages import IncompleteModel


class Model(NamedTuple):
    """`name` is one on Hugging Face, or a folder. `networks` are the files to try, in order of preference."""

    name: str
    max_tokens: int = 256
    networks: tuple[str, ...] = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx", "model.safetensors")


ENGLISH = Model("Xenova/all-MiniLM-L6-v2")
MULTILINGUAL = Model("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", 128, ("model.safetensors",))
HUB_TIMEOUT_SECONDS = 4

log = logging.getLogger(__name__)


class ModelFiles(NamedTuple):
    """Bare weights come with a `config`, from which the network is built."""

    tokenizer: Path
    network: Path
    config: Path | None = None


def turn_off_telemetry() -> None:
    """ONNX Runtime and the hub's client read these when they are imported."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"


def files_in_folder(model: Model) -> ModelFiles:
    for network in model.networks:
        paths = [Path(model.name, file) for file in _needed(network)]
        if all(path.is_file() for path in paths):
            return ModelFiles(*paths)
    raise DaywiseError(IncompleteModel(model.name, model.networks))


def files_from_hub(model: Model) -> ModelFiles | None:
    """From the hub's own cache, else downloaded into it. None, with a warning, if they cannot be had."""
    turn_off_telemetry()
    import huggingface_hub as hub

    def fetch(network: str, *, offline: bool) -> ModelFiles:
        paths = [hub.hf_hub_download(model.name, file, local_files_only=offline) for file in _needed(network)]
        return ModelFiles(*map(Path, paths))

    for network in model.networks:
        with suppress(OSError, ValueError):
            return fetch(network, offline=True)
    cause = "it has no weights that Daywise can read"
    try:
        for network in model.networks:
            try:
                # A download retries for a long time where there is no network; this question does not.
                found = hub.get_hf_file_metadata(hub.hf_hub_url(model.name, network), timeout=HUB_TIMEOUT_SECONDS)
            except hub.errors.EntryNotFoundError:
                continue
            log.warning(
                "Downloading the language model %s (%.0f MB) from %s, once. DAYWISE_MODEL=none goes without.",
                model.name,
                (found.size or 0) / 1e6,
                hub.constants.ENDPOINT,
            )
            return fetch(network, offline=False)
    except Exception as error:  # The hub passes on its HTTP client's errors, which share no class with its own.
        cause = str(error).partition("\n")[0] or type(error).__name__
    log.warning("The language model %s cannot be downloaded (%s). Going on by words alone.", model.name, cause)
    return None


def _needed(network: str) -> Sequence[str]:
    """In the order of `ModelFiles`."""
    return ["tokenizer.json", network, *(["config.json"] if network.endswith(".safetensors") else [])]
