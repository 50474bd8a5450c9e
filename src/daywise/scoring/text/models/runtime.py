"""Runs a language model on ONNX Runtime."""

import os
from hashlib import blake2b
from pathlib import Path

import numpy as np

from daywise.programme import DaywiseError
from daywise.scoring.algebra import Floats32
from daywise.scoring.messages import UnloadableModel
from daywise.scoring.text.models.model_files import Model, ModelFiles, turn_off_telemetry

MAX_TOKEN_LENGTH = 10
"""In characters, on average. Spares the tokenizer the rest of a huge text, which would be cut anyway."""


class Runtime:
    """A model that has been loaded. Threads may share it. A network that has to be built is kept in `folder`."""

    def __init__(self, model: Model, files: ModelFiles, folder: Path) -> None:
        turn_off_telemetry()
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        # The variable comes too late if the program that calls us has imported the runtime already.
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # A text is too little work to share between cores; each takes texts of its own.
        options.intra_op_num_threads = 1
        try:
            tokenizer = Tokenizer.from_file(str(files.tokenizer))
            network = _built(files.config, files.network, folder) if files.config else files.network
            self._session = onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # None of these libraries has a narrower class.
            raise DaywiseError(UnloadableModel(model.name, str(error))) from None
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=model.max_tokens)
        self._tokenizer = tokenizer.compile()
        self._max_characters = MAX_TOKEN_LENGTH * model.max_tokens
        self._input_names = [given.name for given in self._session.get_inputs()]

    def embed(self, text: str) -> Floats32:
        """One text at a time: no padding is computed, and a quantised model's result depends on no other text."""
        # The tokenizer refuses lone surrogates.
        valid_text = text[: self._max_characters].encode(errors="replace").decode()
        ids = np.array([self._tokenizer.encode(valid_text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        outputs = self._session.run(None, {name: inputs[name] for name in self._input_names})
        mean_token = outputs[0][0].mean(0)
        return mean_token / np.linalg.norm(mean_token)


def _built(config: Path, weights: Path, folder: Path) -> Path | bytes:
    """The network of these weights: its file, or the network itself where it cannot be kept."""
    version = f"{weights.resolve()} {weights.stat().st_mtime_ns}"
    file = folder / f"network-{blake2b(version.encode(), digest_size=8).hexdigest()}.onnx"
    if file.exists():
        return file
    from daywise.scoring.text.models.bert import build_network

    network = build_network(config, weights)
    partial = file.with_suffix(f".{os.getpid()}")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(network)
        return partial.replace(file)
    except OSError:
        return network
