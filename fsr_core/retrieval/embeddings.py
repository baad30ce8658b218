"""The small English embedding model: fetched on first use, loaded once a process, its vectors kept on disk."""

import hashlib
import os
import re
import sqlite3
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fsr_core.settings import cache_folder
from fsr_core.workspace.files import write_atomically

Vectors = NDArray[np.float32]
"""One row of length 1 for each text, so that a product of two rows is their similarity."""

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
_DIMENSIONS = 384
_MOST_TOKENS = 128
_SECONDS_TO_ANSWER = 4
_SECONDS_BEFORE_NEXT_TRY = 600
_FEWEST_WORDS_TO_TELL = 3
_LEAST_LETTERS_A_PIECE = 3.3
"""The tokenizer cuts English into pieces of four or five letters, and other languages into shorter ones."""


class Embedder:
    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(folder / _FILES[1], options, providers=["CPUExecutionProvider"])
        tokenizer = Tokenizer.from_file(folder / _FILES[0])
        tokenizer.padding, tokenizer.truncation = None, Truncation(_MOST_TOKENS)
        self._tokenizer = tokenizer.compile()
        self._pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))

    def knows(self, text: str) -> bool:
        """Whether the text is in the model's language. Names say nothing about that, so only lower case counts."""
        words = [word for word in re.findall(r"[^\W\d_]+", text[:2000]) if word == word.lower()]
        if len(words) < _FEWEST_WORDS_TO_TELL and "".join(words).isascii():
            return True
        pieces = sum(len(self._tokenizer.encode(word, add_special_tokens=False).ids) for word in words)
        return sum(map(len, words)) >= _LEAST_LETTERS_A_PIECE * pieces or (
            "".join(words).isascii() and pieces <= 1.3 * len(words)
        )

    def embed(self, texts: Sequence[str]) -> Vectors:
        keys = [hashlib.blake2b(text.encode(errors="replace"), digest_size=16).digest() for text in texts]
        vectors = _recall(keys)
        missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in vectors}
        computed = dict(zip(missing, self._pool.map(self._compute, missing.values()), strict=True))
        _keep(computed)
        vectors |= computed
        return np.frombuffer(b"".join(vectors[key] for key in keys), np.float16).reshape(-1, _DIMENSIONS).astype("f")

    def _compute(self, text: str) -> bytes:
        """One text at a time: the quantised model's result would otherwise depend on the rest of the batch."""
        ids = np.array([self._tokenizer.encode(text.encode(errors="replace").decode()).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vector = self._session.run(None, inputs)[0][0].mean(axis=0)
        return bytes((vector / np.linalg.norm(vector)).astype(np.float16).tobytes())


_lock = threading.Lock()
_loaded: Embedder | None = None
_next_try = 0.0


def switched_off() -> bool:
    return os.environ.get("FSR_EMBEDDINGS", "").strip().lower() == "off"


def will_download() -> bool:
    """Whether the next use asks Hugging Face for the model, unless the hub's own cache has it."""
    return not switched_off() and not all((cache_folder() / "models" / REPOSITORY / name).is_file() for name in _FILES)


def load_embedder() -> Embedder | None:
    """The process's one model, or None when it is not here and cannot be fetched."""
    global _loaded, _next_try
    with _lock:
        if _loaded is None and time.monotonic() >= _next_try:
            folder = cache_folder() / "models" / REPOSITORY
            if all((folder / name).is_file() or _fetch(name, folder) for name in _FILES):
                _loaded = Embedder(folder)
            else:
                _next_try = time.monotonic() + _SECONDS_BEFORE_NEXT_TRY
        return _loaded


def _fetch(name: str, folder: Path) -> bool:
    """Our own copy spares later starts the import of the hub's client."""
    import httpx2
    import huggingface_hub as hub

    try:
        path = hub.try_to_load_from_cache(REPOSITORY, name)
        if not isinstance(path, str):
            # A download retries for half a minute when the hub cannot be reached. This asks once.
            hub.get_hf_file_metadata(hub.hf_hub_url(REPOSITORY, name), timeout=_SECONDS_TO_ANSWER)
            path = hub.hf_hub_download(REPOSITORY, name)
    except (OSError, httpx2.HTTPError, RuntimeError):  # the last when only the download host is blocked
        return False
    write_atomically(folder / name, Path(path).read_bytes())
    return True


def _store() -> "closing[sqlite3.Connection]":
    cache_folder().mkdir(parents=True, exist_ok=True)
    db = sqlite3.connect(cache_folder() / "embeddings.db", timeout=10)
    db.executescript("pragma synchronous = off; create table if not exists vectors (key blob primary key, vector blob)")
    return closing(db)


def _recall(keys: Sequence[bytes]) -> dict[bytes, bytes]:
    # A store that is damaged, busy or on a full disk only costs time.
    with suppress(sqlite3.Error, OSError), _store() as db:
        return dict(row for key in keys for row in db.execute("select key, vector from vectors where key = ?", [key]))
    return {}


def _keep(vectors: dict[bytes, bytes]) -> None:
    if vectors:
        with suppress(sqlite3.Error, OSError), _store() as db, db:
            db.executemany("insert or ignore into vectors values (?, ?)", vectors.items())
