"""A LiteRT model as a function."""

import contextlib
import os
from collections.abc import Iterator

import numpy as np
from ai_edge_litert.interpreter import Interpreter


@contextlib.contextmanager
def without_banner() -> Iterator[None]:
    # LiteRT announces its delegate on descriptor 2, and has no switch for it.
    kept = os.dup(2)
    with open(os.devnull, "wb") as sink:  # noqa: PTH123
        os.dup2(sink.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)


class Network:
    """Takes and gives floats for a single example, whether the model is float or int8. Not thread-safe."""

    def __init__(self, model: bytes) -> None:
        with without_banner():
            self._interpreter = Interpreter(model_content=model, num_threads=1)
            self._interpreter.allocate_tensors()
        (self._input,) = self._interpreter.get_input_details()
        self._outputs = self._interpreter.get_output_details()
        self.input_shape = tuple(self._input["shape"][1:])
        self.output_shapes = [tuple(output["shape"][1:]) for output in self._outputs]

    def __call__(self, example: np.ndarray) -> list[np.ndarray]:
        scale, zero = self._input["quantization"]
        if scale:
            example = np.clip(np.rint(example / scale + zero), -128, 127)
        self._interpreter.tensor(self._input["index"])()[0] = example
        self._interpreter.invoke()
        results = []
        for output in self._outputs:
            values = self._interpreter.get_tensor(output["index"])[0]
            scale, zero = output["quantization"]
            results.append((values.astype(np.float32) - zero) * scale if scale else values)
        return results
