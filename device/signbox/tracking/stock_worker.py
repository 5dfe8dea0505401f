"""Runs Google's HandLandmarker for `stock.py`, in the `mediapipe` environment, where signbox is absent.

Standard input carries a JSON line for each frame, followed by its pixels. Standard output carries
a landmark line for each, with the CPU time that HandLandmarker alone took.
"""

import io
import json
import sys
import time
import zipfile
from typing import Any

import mediapipe
import numpy as np
from mediapipe.tasks.python import BaseOptions, vision


def bundle(palm_model: str, landmark_model: str) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as task:
        task.write(palm_model, "hand_detector.tflite")
        task.write(landmark_model, "hand_landmarks_detector.tflite")
    return buffer.getvalue()


def describe(result: Any, width: int, height: int) -> list[dict[str, Any]]:
    return [
        {
            "points": [[point.x * width, point.y * height, point.z * width] for point in points],
            "side": sides[0].category_name,
        }
        for points, sides in zip(result.hand_landmarks, result.handedness, strict=True)
    ]


def main() -> None:
    options = BaseOptions(model_asset_buffer=bundle(*sys.argv[1:]))
    landmarker, stream, time_ms = None, None, -1
    for header in sys.stdin.buffer:
        request = json.loads(header)
        width, height = request["size"]
        pixels = np.frombuffer(sys.stdin.buffer.read(width * height * 3), np.uint8).reshape(height, width, 3)
        image = mediapipe.Image(mediapipe.ImageFormat.SRGB, pixels)
        if landmarker is None or request["stream"] != stream:
            if landmarker:
                landmarker.close()
            stream, time_ms = request["stream"], -1
            mode = vision.RunningMode.IMAGE if stream is None else vision.RunningMode.VIDEO
            landmarker = vision.HandLandmarker.create_from_options(
                vision.HandLandmarkerOptions(options, running_mode=mode, num_hands=2)
            )
        time_ms = max(time_ms + 1, round(request["t"] * 1000))  # it refuses a clock that stands still
        started_s = time.process_time()
        result = landmarker.detect(image) if stream is None else landmarker.detect_for_video(image, time_ms)
        cpu_s = time.process_time() - started_s
        line = {"t": request["t"], "size": request["size"], "hands": describe(result, width, height)}
        print(json.dumps(line | {"cpu_s": cpu_s, "mediapipe": mediapipe.__version__}), flush=True)
    if landmarker:
        landmarker.close()


if __name__ == "__main__":
    main()
