"""Running the encoder and an adapter, without torch. They are merged once, into the cache."""

import hashlib
import os
from pathlib import Path

import numpy as np

from anypage.core.files import cache_dir, read_bytes, write_all
from anypage.core.progress import log
from anypage.reading.tagger.adapter import Floats, read_stamp
from anypage.reading.tagger.decoding import decode
from anypage.reading.tagger.encoder import VOCABULARY, encoder_folder, encoder_name
from anypage.reading.tagger.labels import Tagging
from anypage.reading.tagger.pieces import END, START, Piece, Splitter, windows

#: Changes whenever `converting` writes something new, so that older files are not used.
_CACHE_VERSION = 1
_WORDS = "words.npy"
#: More threads than this gain nothing on one brief.
_MOST_THREADS = 4


class Model:
    """A reader that is ready to run. Threads may share it."""

    def __init__(self, adapter: Path) -> None:
        self.heads = read_stamp(adapter).heads
        graph = _graph_path(adapter)
        if not _is_whole(graph):
            _prepare(adapter, graph)
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = min(os.cpu_count() or 1, _MOST_THREADS)
        # Idle threads would otherwise take the cores that the browser needs next.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        self._words = np.load(graph.with_name(_WORDS), mmap_mode="r")
        self.splitter = Splitter(graph.with_name(VOCABULARY))

    def tag(self, text: str) -> Tagging:
        """The spans of `text`, and what it is as a whole."""
        pieces = self.splitter.split(text)
        if not any(piece.end > piece.start for piece in pieces):
            return Tagging(())
        outputs = ((window, self.run(pieces[window])) for window in windows(len(pieces)))
        return decode(text, pieces, outputs, self.heads)

    def run(self, pieces: list[Piece]) -> dict[str, Floats]:
        """Each head's outputs for one window: a row for the start, each piece and the end."""
        rows = self._words[[START, *(piece.id for piece in pieces), END]]
        capitals = np.array([0, *(piece.capitals for piece in pieces), 0], np.float32)
        inputs = {"words": (rows["row"] * rows["scale"])[None], "capitals": capitals[None, :, None]}
        outputs = self._session.run(list(self.heads), inputs)
        return {name: output[0] for name, output in zip(self.heads, outputs, strict=True)}


def is_prepared(adapter: Path) -> bool:
    """Whether a `Model` would load at once, with no need of the encoder."""
    return _is_whole(_graph_path(adapter))


def _graph_path(adapter: Path) -> Path:
    folder = _digest(f"{_CACHE_VERSION} {encoder_name()}".encode())
    return cache_dir("reader") / folder / f"{_digest(read_bytes(adapter))}.onnx"


def _is_whole(graph: Path) -> bool:
    beside = graph.with_suffix(".weights"), graph.with_name(_WORDS), graph.with_name(VOCABULARY)
    return all(path.is_file() for path in (graph, *beside))


def _prepare(adapter: Path, graph: Path) -> None:
    encoder = encoder_folder()
    from anypage.reading.tagger.converting import merge, word_table

    log.info("Preparing the reader. This happens once.")
    words, weights = graph.with_name(_WORDS), graph.with_suffix(".weights")
    if not words.is_file():
        write_all({words: word_table(encoder)})
    nodes, numbers = merge(encoder, adapter, weights.name)
    vocabulary = (encoder / VOCABULARY).read_bytes()
    write_all({graph.with_name(VOCABULARY): vocabulary, weights: numbers, graph: nodes})


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
