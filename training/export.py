"""Writing the trained networks as ONNX graphs, in the fused operators that ONNX Runtime is quickest with."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from nucleate.language.reader.networks import ACTS, FLAGS
from training.encoder import HEADS, LAYERS, NORM_EPSILON, POSITIONS, WIDTH
from training.learning import Array
from training.pieces import vector_steps

FUSED = "com.microsoft"
OPSET, IR_VERSION = 18, 9
LEAST_RANGE = 0.05
SMOOTHING = 0.75
"""How much of the inputs' unevenness is moved into the weights, which round with less harm."""

LARGEST_WEIGHT = 63
"""With 7 bits, a product does not saturate on processors that have AVX2 but not VNNI."""


class Graph:
    def __init__(self) -> None:
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def add(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        """Add a node, and return the name of its output."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"n{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"c{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(array, order="C"), name))
        return name

    def save(self, path: Path, output: str) -> None:
        given = [
            helper.make_tensor_value_info("vectors", TensorProto.INT8, ["texts", "pieces", WIDTH]),
            helper.make_tensor_value_info("lengths", TensorProto.INT32, ["texts"]),
        ]
        result = helper.make_tensor_value_info(output, TensorProto.FLOAT, None)
        graph = helper.make_graph(self._nodes, path.stem, given, [result], self._constants)
        sets = [helper.make_opsetid("", OPSET), helper.make_opsetid(FUSED, 1)]
        path.write_bytes(
            helper.make_model(graph, opset_imports=sets, ir_version=IR_VERSION).SerializeToString()
        )


def write_encoder(weights: Mapping[str, Array], ranges: Mapping[str, Array], path: Path) -> None:
    graph = Graph()

    def dense(values: str, name: str) -> str:
        """A product in 8 bits. An input with a wide range is first divided, and its weights multiplied."""
        matrix = weights[f"{name}.weight"].T
        widest = np.abs(ranges[name]).max(axis=0).clip(min=LEAST_RANGE)
        divisors = widest**SMOOTHING / np.abs(matrix).max(axis=1) ** (1 - SMOOTHING)
        low, high = min(0, (ranges[name] / divisors).min()), (ranges[name] / divisors).max()
        step = np.array((high - low) / 255, np.float32)
        zero = np.array(np.rint(-low / step), np.uint8)
        inputs = graph.add("QuantizeLinear", graph.add("Mul", values, 1 / divisors), step, zero)
        matrix = matrix * divisors[:, None]
        steps = np.abs(matrix).max(axis=0) / LARGEST_WEIGHT
        whole, bias = np.rint(matrix / steps).astype(np.int8), weights[f"{name}.bias"]
        return graph.add("MatMulIntegerToFloat", inputs, whole, step, steps, zero, "", bias, domain=FUSED)

    def norm(values: str, skip: str, name: str) -> str:
        scale, bias = weights[f"{name}.weight"], weights[f"{name}.bias"]
        added = graph.add("Add", values, skip)
        return graph.add("LayerNormalization", added, scale, bias, epsilon=NORM_EPSILON)

    def attend(three: str) -> str:
        """Plain operators, which for short texts take half the time of the fused one."""
        heads = graph.add("Reshape", three, np.array([0, 0, 3, HEADS, -1]))
        parts = graph.add("Transpose", heads, perm=[2, 0, 3, 1, 4])
        queries, keys, values = (graph.add("Gather", parts, np.array(at)) for at in range(3))
        scores = graph.add(
            "FusedMatMul", queries, keys, transB=1, alpha=(WIDTH / HEADS) ** -0.5, domain=FUSED
        )
        mixed = graph.add("MatMul", graph.add("Softmax", graph.add("Add", scores, mask)), values)
        return graph.add("Reshape", graph.add("Transpose", mixed, perm=[0, 2, 1, 3]), np.array([0, 0, -1]))

    inputs = graph.add("Mul", graph.add("Cast", "vectors", to=TensorProto.FLOAT), vector_steps())
    length = graph.add("Shape", "vectors", start=1, end=2)
    positions = graph.add("Slice", weights["positions"], np.array([0]), length)
    places = graph.add("Slice", np.arange(POSITIONS, dtype=np.int32), np.array([0]), length)
    present = graph.add("Less", places, graph.add("Reshape", "lengths", np.array([-1, 1, 1, 1])))
    mask = graph.add("Where", present, np.array(0, np.float32), np.array(-1e4, np.float32))
    states = norm(inputs, positions, "in")
    for layer in range(LAYERS):
        attended = attend(dense(states, f"{layer}.attend"))
        states = norm(dense(attended, f"{layer}.mix"), states, f"{layer}.mixed")
        inner = graph.add("Gelu", dense(states, f"{layer}.up"), domain=FUSED)
        states = norm(dense(inner, f"{layer}.down"), states, f"{layer}.out")
    acts, flags = (
        graph.add(
            "Add", graph.add("MatMul", states, weights["output.weight"][part].T), weights["output.bias"][part]
        )
        for part in (slice(len(ACTS)), slice(-len(FLAGS), None))
    )
    graph.save(path, graph.add("Concat", graph.add("Softmax", acts), graph.add("Sigmoid", flags), axis=2))


def write_gate(weights: Mapping[str, Array], path: Path) -> None:
    graph = Graph()
    inputs = graph.add("Cast", "vectors", to=TensorProto.FLOAT)
    states = graph.add("MatMul", inputs, (weights["in.weight"] * vector_steps()).T)
    states = graph.add("Transpose", states, perm=[0, 2, 1])
    for layer in sorted({name.partition(".")[0] for name in weights if name[0].isdigit()}):
        filters, bias = weights[f"{layer}.weight"], weights[f"{layer}.bias"]
        states = graph.add("Relu", graph.add("Conv", states, filters, bias, pads=[filters.shape[2] // 2] * 2))
    peaks = graph.add("ReduceMax", states, np.array([2]), keepdims=0)
    hidden = graph.add("Relu", graph.add("Gemm", peaks, weights["hidden.weight"].T, weights["hidden.bias"]))
    score = graph.add("Gemm", hidden, weights["output.weight"][:1].T, weights["output.bias"][:1])
    graph.save(path, graph.add("Sigmoid", score))
