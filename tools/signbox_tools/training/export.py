"""Writes a trained model as a full-int8 TFLite file, with no TensorFlow."""

from dataclasses import dataclass
from typing import Any

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from litert_quantizer import Quantizer, recipe

from signbox.errors import SignboxError
from signbox.network import Network, without_banner
from signbox_tools.training.layers import FloatModel

MIN_AGREEMENT = 0.99
_SIGNATURE, _INPUT = "serving_default", "input"


@dataclass(frozen=True)
class Exported:
    model: bytes
    agreement: float  # the share of validation examples on which int8 and float choose the same class


def export_int8(model: FloatModel, calibration: np.ndarray, validation: np.ndarray) -> Exported:
    # The quantizer averages the ranges of its batches, which clips: a single batch gives the true range.
    batch = [{_INPUT: calibration.astype(np.float32)}]
    calibrator = Quantizer(_float_tflite(model, len(calibration)), recipe.static_wi8_ai8())
    with without_banner():
        ranges = calibrator.calibrate({_SIGNATURE: batch}, num_threads=1)
    quantizer = Quantizer(_float_tflite(model, 1), recipe.static_wi8_ai8())
    result = quantizer.quantize(ranges, enable_progress_bar=False, enable_progress_report=False)
    quantized = bytes(result.quantized_model)

    network = Network(quantized)
    choices = [network(example)[0].argmax() for example in validation]
    agreement = float(np.mean(choices == model.logits(validation).argmax(axis=1)))
    if agreement < MIN_AGREEMENT:
        raise SignboxError(
            f"int8 agrees with float on {agreement:.1%} of validation examples, under {MIN_AGREEMENT:.0%}"
        )
    return Exported(quantized, agreement)


def _float_tflite(model: FloatModel, batch: int) -> bytes:
    buffers: list[Any] = [schema.BufferT()]
    tensors: list[Any] = []

    def add_tensor(shape: tuple[int, ...], values: np.ndarray | None = None) -> int:
        data = None if values is None else np.frombuffer(values.astype("<f4").tobytes(), np.uint8)
        buffers.append(schema.BufferT(data=data))
        tensors.append(schema.TensorT(shape=list(shape), buffer=len(buffers) - 1, name=f"t{len(tensors)}"))
        return len(tensors) - 1

    shape = (batch, *model.input_shape)
    flowing = add_tensor(shape)
    operators = []
    for index, (kernel, bias) in enumerate(model.weights):
        kernel = np.moveaxis(kernel, -1, 0)
        inputs = [flowing, add_tensor(kernel.shape, kernel), add_tensor(bias.shape, bias)]
        is_convolution, is_last = index < len(model.strides), index == len(model.weights) - 1
        if is_convolution:
            stride = model.strides[index]
            shape = (batch, -(-shape[1] // stride), -(-shape[2] // stride), len(bias))
            kind = schema.BuiltinOptions.Conv2DOptions
            options = schema.Conv2DOptionsT(padding=schema.Padding.SAME, strideW=stride, strideH=stride)
        else:
            shape = (batch, len(bias))
            kind, options = schema.BuiltinOptions.FullyConnectedOptions, schema.FullyConnectedOptionsT()
        if not is_last:
            options.fusedActivationFunction = schema.ActivationFunctionType.RELU
        flowing = add_tensor(shape)
        operators.append(schema.OperatorT(int(is_convolution), inputs, [flowing], kind, options))

    codes = [schema.BuiltinOperator.FULLY_CONNECTED, schema.BuiltinOperator.CONV_2D][: 1 + bool(model.strides)]
    signature = schema.SignatureDefT([schema.TensorMapT(_INPUT, 0)], [schema.TensorMapT("logits", flowing)], _SIGNATURE)
    graph = schema.ModelT(
        version=3,
        operatorCodes=[schema.OperatorCodeT(deprecatedBuiltinCode=code, builtinCode=code) for code in codes],
        subgraphs=[schema.SubGraphT(tensors, [0], [flowing], operators, "main")],
        buffers=buffers,
        signatureDefs=[signature],
    )
    builder = flatbuffers.Builder()
    builder.Finish(graph.Pack(builder), file_identifier=b"TFL3")
    return bytes(builder.Output())
