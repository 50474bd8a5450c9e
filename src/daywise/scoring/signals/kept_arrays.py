"""Keeps fitted arrays in the user's cache folder, for other workers and later commands. They are data, never code."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from daywise.machine import cache_folder

MAX_BYTES = 1000**3
"""Of all files together. Every revision of a programme adds one, and those used longest ago go first."""

Arrays = dict[str, NDArray[Any]]


def kept(inputs: Iterable[NDArray[Any]], fit: Callable[[], Arrays]) -> Arrays:
    """What `fit` gives, which must follow from the inputs alone. A cache that is damaged or read-only costs time."""
    digest = sha256()
    for array in inputs:
        digest.update(f"{array.dtype}{array.shape}".encode())
        digest.update(np.ravel(array).data)
    file = cache_folder("fitted") / f"{digest.hexdigest()}.npz"
    with suppress(OSError, ValueError, EOFError, BadZipFile), file.open("rb") as stream:
        os.utime(file)
        return dict(np.load(stream, allow_pickle=False))
    arrays = fit()
    with suppress(OSError):
        _write(file, arrays)
    return arrays


def _write(file: Path, arrays: Arrays) -> None:
    """In one step, since other processes may be reading."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=file.parent) as folder:
        draft = Path(folder) / file.name
        np.savez(draft, allow_pickle=False, **arrays)
        draft.replace(file)
    total = 0
    for other in sorted(file.parent.glob("*.npz"), key=lambda other: -other.stat().st_mtime):
        total += other.stat().st_size
        if total > MAX_BYTES:
            other.unlink()
