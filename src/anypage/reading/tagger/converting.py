"""Merging an adapter into the encoder, as an 8-bit ONNX graph that loads and runs quickly."""

import io
import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper
from safetensors import safe_open
from safetensors.numpy import load_file

from anypage.reading.tagger.adapter import MATRICES, Floats, check_fit, read_stamp
from anypage.reading.tagger.encoder import CONFIG, WEIGHTS
from anypage.reading.tagger.pieces import PADDING, WINDOW

#: How many neighbouring weights share a scale. The encoder has a few very large activations,
#: which one scale for a whole matrix would let drown the others.
_BLOCK = 64
#: Rows of the word table that are in memory at once.
_CHUNK = 8192
#: Weights start on such a boundary in their file, so that they can be mapped and not copied.
_ALIGNMENT = 4096
_CONTRIB = "com.microsoft"


def word_table(encoder: Path) -> bytes:
    """The encoder's embeddings as an .npy file: for each token a scale, and a row of bytes."""
    with safe_open(encoder / WEIGHTS, "numpy") as file:
        source = file.get_slice("roberta.embeddings.word_embeddings.weight")
        count, width = source.get_shape()
        table = np.empty(count, [("scale", "f4", (1,)), ("row", "i1", (width,))])
        for start in range(0, count, _CHUNK):
            rows = slice(start, min(start + _CHUNK, count))
            table["row"][rows], table["scale"][rows] = _to_bytes(source[rows])
    np.save(buffer := io.BytesIO(), table)
    return buffer.getvalue()


def merge(encoder: Path, adapter: Path, weights_name: str) -> tuple[bytes, bytes]:
    """A graph from one window's `words` and `capitals` to each head's outputs, and its weights.

    The graph expects its weights beside it, in a file called `weights_name`.
    """
    config, stamp = json.loads((encoder / CONFIG).read_text("utf-8")), read_stamp(adapter)
    check_fit(adapter, config["hidden_size"])
    learnt = {name: array.astype(np.float32) for name, array in load_file(adapter).items()}
    graph = _Graph(weights_name)
    with safe_open(encoder / WEIGHTS, "numpy") as file:

        def given(*names: str, part: str = "weight") -> Floats:
            return np.concatenate([file.get_tensor(f"roberta.{name}.{part}") for name in names])

        def normalise(state: str, change: str, name: str) -> str:
            scale, bias, epsilon = given(name), given(name, part="bias"), config["layer_norm_eps"]
            summed = graph.add("Add", state, change)
            return graph.add("LayerNormalization", summed, scale, bias, epsilon=epsilon)

        def linear(state: str, layer: int, name: str) -> str:
            sources = [f"encoder.layer.{layer}.{source}" for source in MATRICES[name]]
            weight = given(*sources)
            if layer >= stamp.frozen_layers:
                weight += learnt[f"{layer}.{name}.up"] @ learnt[f"{layer}.{name}.down"]
            return graph.linear(state, weight, given(*sources, part="bias"))

        places = given("embeddings.position_embeddings")[PADDING + 1 :][: WINDOW + 2]
        places += given("embeddings.token_type_embeddings")[0]
        length = graph.add("Shape", "words", start=1, end=2)
        used = graph.add("Slice", places, np.zeros(1, np.int64), length)
        state = normalise("words", used, "embeddings.LayerNorm")
        heads = config["num_attention_heads"]
        for layer in range(config["num_hidden_layers"]):
            if layer == stamp.frozen_layers:
                state = graph.add("Add", state, graph.add("Mul", "capitals", learnt["capitals"]))
            parts = [f"{part}{layer}" for part in ("query", "key", "value")]
            graph.add("Split", linear(state, layer, "attend"), outputs=parts, axis=2)
            mixed = graph.add("MultiHeadAttention", *parts, domain=_CONTRIB, num_heads=heads)
            norm = f"encoder.layer.{layer}.attention.output.LayerNorm"
            state = normalise(state, linear(mixed, layer, "gather"), norm)
            wide = graph.add("Gelu", linear(state, layer, "widen"), domain=_CONTRIB)
            norm = f"encoder.layer.{layer}.output.LayerNorm"
            state = normalise(state, linear(wide, layer, "narrow"), norm)
    for name in stamp.heads:
        head = learnt[f"head.{name}"]
        graph.add("Add", graph.add("MatMul", state, head[:, :-1].T), head[:, -1], outputs=[name])
    return graph.finish(["words", "capitals"], list(stamp.heads))


class _Graph:
    """An ONNX graph as it is put together."""

    def __init__(self, weights_name: str) -> None:
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        self._weights, self._weights_name = bytearray(), weights_name

    def add(self, operator: str, *inputs: str | NDArray[Any], **options: Any) -> str:
        """Add a node, and return the name of its output."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        outputs: list[str] = options.pop("outputs", [f"node{len(self._nodes)}"])
        self._nodes.append(helper.make_node(operator, names, outputs, **options))
        return outputs[0]

    def linear(self, state: str, weight: Floats, bias: Floats) -> str:
        """Multiply in 8 bits, which is what accuracy level 4 means. Weights are stored plus 128."""
        rows, columns = weight.shape
        blocks, scales = _to_bytes(weight.reshape(rows, -1, _BLOCK))
        stored = (blocks + 128).astype(np.uint8)
        options = {"K": columns, "N": rows, "bits": 8, "block_size": _BLOCK, "accuracy_level": 4}
        product = self.add("MatMulNBits", state, stored, scales[..., 0], domain=_CONTRIB, **options)
        return self.add("Add", product, bias)

    def finish(self, inputs: list[str], outputs: list[str]) -> tuple[bytes, bytes]:
        """The graph's file and its weights' file."""
        ends = (
            [helper.make_tensor_value_info(n, TensorProto.FLOAT, [1, "tokens", None]) for n in side]
            for side in (inputs, outputs)
        )
        graph = helper.make_graph(self._nodes, "reader", *ends, self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)]
        model = helper.make_model(graph, opset_imports=operators, ir_version=8)
        return model.SerializeToString(), bytes(self._weights)

    def _constant(self, array: NDArray[Any]) -> str:
        name, kind = f"constant{len(self._constants)}", helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = TensorProto(name=name, data_type=kind, dims=array.shape)
        if array.nbytes < _ALIGNMENT:
            tensor.raw_data = array.tobytes()
        else:
            self._weights += bytes(-len(self._weights) % _ALIGNMENT)
            tensor.data_location, offset = TensorProto.EXTERNAL, len(self._weights)
            place = {"location": self._weights_name, "offset": offset, "length": array.nbytes}
            for key, value in place.items():
                tensor.external_data.add(key=key, value=str(value))
            self._weights += array.tobytes()
        self._constants.append(tensor)
        return name


def _to_bytes(rows: Floats) -> tuple[Floats, Floats]:
    """Whole numbers from -127 to 127, and the scale that restores each row."""
    scales = np.maximum(np.abs(rows).max(-1, keepdims=True), 1e-12) / 127
    return np.rint(rows / scales), scales
