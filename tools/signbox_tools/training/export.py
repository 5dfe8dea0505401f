"""Exports a trained model as a full-int8 TFLite file, and checks it against the original."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from litert_quantizer import Quantizer, recipe

from signbox.errors import SignboxError
from signbox.network import Network, without_banner
from signbox_tools.training.layers import FloatModel
from signbox_tools.training.tflite import INPUT, SIGNATURE, Graph

MIN_AGREEMENT = 0.99


@dataclass(frozen=True)
class Exported:
    model: bytes
    agreement: float  # the share of validation examples on which int8 agrees with float


def export_int8(
    build: Callable[[Graph, int], int],
    calibration: np.ndarray,
    validation: np.ndarray,
    agree: Callable[[np.ndarray, np.ndarray], np.ndarray],
) -> Exported:
    """`agree` says, for inputs and their int8 outputs, which of those match the float model's."""

    def quantizer(batch: int) -> Quantizer:
        graph = Graph((batch, *calibration.shape[1:]))
        return Quantizer(graph.to_bytes(build(graph, 0)), recipe.static_wi8_ai8())

    # The quantizer averages the ranges of its batches, which clips: a single batch gives the true range.
    with without_banner():
        batches = {SIGNATURE: [{INPUT: calibration.astype(np.float32)}]}
        ranges = quantizer(len(calibration)).calibrate(batches, num_threads=1)
    model = bytes(
        quantizer(1).quantize(ranges, enable_progress_bar=False, enable_progress_report=False).quantized_model
    )

    network = Network(model)
    agreement = float(agree(validation, np.array([network(example)[0] for example in validation])).mean())
    if agreement < MIN_AGREEMENT:
        raise SignboxError(
            f"int8 agrees with float on {agreement:.1%} of validation examples, under {MIN_AGREEMENT:.0%}"
        )
    return Exported(model, agreement)


def export_classifier(model: FloatModel, calibration: np.ndarray, validation: np.ndarray) -> Exported:
    def build(graph: Graph, values: int) -> int:
        for (kernel, bias), stride in zip(model.weights, model.strides, strict=False):
            values = graph.convolve(values, kernel, bias, stride, relu=True)
        for kernel, bias in model.weights[len(model.strides) : -1]:
            values = graph.dense(values, kernel, bias, relu=True)
        return graph.dense(values, *model.weights[-1])

    def agree(inputs: np.ndarray, outputs: np.ndarray) -> np.ndarray:
        return model.logits(inputs).argmax(axis=1) == outputs.argmax(axis=1)

    return export_int8(build, calibration, validation, agree)
