"""Finds a language model's files, in a folder or on Hugging Face."""

import logging
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from daywise.programme import DaywiseError
from daywise.scoring.messages import IncompleteModel

TOKENIZER_FILE = "tokenizer.json"
NETWORK_FILES = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
"""In order of preference: the quantised one is the smallest and the quickest."""
HUB_TIMEOUT_SECONDS = 4

log = logging.getLogger(__name__)


class ModelFiles(NamedTuple):
    tokenizer: Path
    network: Path


def files_in_folder(folder: str) -> ModelFiles:
    for network in NETWORK_FILES:
        files = ModelFiles(Path(folder, TOKENIZER_FILE), Path(folder, network))
        if all(file.is_file() for file in files):
            return files
    raise DaywiseError(IncompleteModel(folder, NETWORK_FILES))


def files_from_hub(name: str) -> ModelFiles | None:
    """From the hub's own cache, else downloaded into it. None, with a warning, if they cannot be had."""
    import huggingface_hub as hub

    def fetch(network: str, *, offline: bool) -> ModelFiles:
        paths = [hub.hf_hub_download(name, file, local_files_only=offline) for file in (TOKENIZER_FILE, network)]
        return ModelFiles(*map(Path, paths))

    for network in NETWORK_FILES:
        with suppress(OSError, ValueError):
            return fetch(network, offline=True)
    cause = "it has no ONNX file"
    try:
        for network in NETWORK_FILES:
            try:
                # A download retries for a long time where there is no network; this question does not.
                hub.get_hf_file_metadata(hub.hf_hub_url(name, network), timeout=HUB_TIMEOUT_SECONDS)
            except hub.errors.EntryNotFoundError:
                continue
            log.warning("Downloading the language model %s, once.", name)
            return fetch(network, offline=False)
    except Exception as error:  # The hub passes on its HTTP client's errors, which share no class with its own.
        cause = str(error).partition("\n")[0] or type(error).__name__
    log.warning("The language model %s cannot be downloaded (%s). Going on by words alone.", name, cause)
    return None
