"""Rewriting the reading network so that its large products use 8-bit numbers, which are faster."""

import tempfile
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper

from anypage.derendering.frames import Array

_LEAST_WEIGHTS = 18_000  # smaller layers gain nothing
_MOST_STEPS = 64  # not 127: on processors without VNNI, sums of larger products saturate


def quantised(path: Path) -> bytes:
    """The network at `path`, with its pointwise convolutions and its last layer in 8 bits."""
    model = _folded(path)
    graph = model.graph
    weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    last = [node for node in graph.node if node.op_type == "MatMul"][-1]

    def product(matrix: Array, source: str, bias: list[str], result: str) -> onnx.NodeProto:
        scales = np.abs(matrix).max(axis=0) / _MOST_STEPS + np.float32(1e-12)
        names = [f"{result}.steps", f"{result}.scales"]
        weights.update(zip(names, ((matrix / scales).round().astype(np.int8), scales), strict=True))
        inputs = [source, *names, "", *bias]
        return helper.make_node("DynamicQuantizeMatMul", inputs, [result], domain="com.microsoft")

    nodes = []
    for node in graph.node:
        result = node.output[0]
        if result == last.output[0]:
            nodes.append(product(weights[node.input[1]], node.input[0], [], result))
        elif node.op_type == "Conv" and _is_mixing(kernel := weights[node.input[1]]):
            before, after = f"{result}.before", f"{result}.after"
            nodes += [
                helper.make_node("Transpose", node.input[:1], [before], perm=[0, 2, 3, 1]),
                product(kernel[:, :, 0, 0].T, before, node.input[2:], after),
                helper.make_node("Transpose", [after], [result], perm=[0, 3, 1, 2]),
            ]
        else:
            nodes.append(node)
    used = {name for node in nodes for name in node.input}
    tensors = [numpy_helper.from_array(w, name) for name, w in weights.items() if name in used]
    graph.CopyFrom(helper.make_graph(nodes, graph.name, graph.input, graph.output, tensors))
    return bytes(model.SerializeToString())


def _is_mixing(kernel: Array) -> bool:
    """Whether a convolution is one of the pointwise pair that widens a block and narrows it."""
    fewer, more = sorted(kernel.shape[:2])
    return kernel.shape[2:] == (1, 1) and more == 2 * fewer and kernel.size >= _LEAST_WEIGHTS


def _folded(path: Path) -> onnx.ModelProto:
    """A network with its constants worked out, and each bias within its convolution."""
    with tempfile.TemporaryDirectory() as folder:
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 3
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = str(Path(folder, path.name))
        onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        return onnx.load(options.optimized_model_filepath)
