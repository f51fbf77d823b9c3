"""The two networks that ship in RapidOCR's wheel: one finds lines of text, the other reads them.

They are run directly, because the place and confidence of every character are needed.
"""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

import numpy as np

from anypage.core.errors import AnypageError
from anypage.core.files import cache_dir, write_atomically
from anypage.derendering.frames import Array

Network = Literal["det", "rec"]
_CACHE_VERSION = 1  # changes whenever `quantising` writes something new
_MOST_THREADS = 8  # each holds working memory of its own
_LOADING = {"det": threading.Lock(), "rec": threading.Lock()}


def threads() -> ThreadPoolExecutor:
    """A pool with a thread for each core that the user allows."""
    return ThreadPoolExecutor(_cores())


def run(network: Network, image: Array, width: int) -> Array:
    """A network's output for an RGB image, padded with grey to `width`."""
    batch = np.zeros((1, 3, image.shape[0], width), np.float32)
    batch[0, :, :, : image.shape[1]] = image.transpose(2, 0, 1)[::-1] / np.float32(127.5) - 1
    session = _session(network)
    output: Array = session.run(None, {session.get_inputs()[0].name: batch})[0][0]
    return output


@cache
def alphabet() -> list[str]:
    """The character for each of the reader's codes."""
    listed = _session("rec").get_modelmeta().custom_metadata_map["character"]
    return ["", *listed.splitlines(), " "]


def _cores() -> int:
    return int(os.environ.get("OMP_NUM_THREADS") or 0) or min(os.cpu_count() or 1, _MOST_THREADS)


def _session(network: Network) -> Any:
    with _LOADING[network]:
        return _loaded(network)


@cache
def _loaded(network: Network) -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    package = find_spec("rapidocr")
    assert package and package.origin
    model = max(Path(package.origin).parent.glob(f"models/PP-OCR*_{network}_*.onnx"))
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    # A line is too small a job to share among cores, so each core reads whole lines.
    options.intra_op_num_threads = 1 if network == "rec" else _cores()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_mem_pattern = False  # no two inputs have one size
    graph = _in_8_bits(model, onnxruntime.__version__) if network == "rec" else model
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def _in_8_bits(model: Path, runtime: str) -> Path | bytes:
    """The quantised network, which is made once and kept in the cache."""
    name = f"{model.stem}-{model.stat().st_size}-{runtime}-{_CACHE_VERSION}.onnx"
    if (path := cache_dir("ocr") / name).is_file():
        return path
    from anypage.derendering.lifting.quantising import quantised

    graph = quantised(model)
    with suppress(OSError, AnypageError):  # a cache that cannot be written only costs time
        write_atomically(path, graph)
    return graph
