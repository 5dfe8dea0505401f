"""The Raspberry Pi's own camera."""

import contextlib
import time

import numpy as np

from signbox.camera.frame import CAMERA_FPS, CAMERA_SIZE_PX, Frame
from signbox.camera.live import Stream
from signbox.errors import SignboxError

# Left to itself, a capture from a hung camera waits for ever.
_CAPTURE_TIMEOUT_S = 2.0
# libcamera names formats back to front: this one gives R, G, B.
_RGB = "BGR888"


def picamera_frames() -> Stream:
    try:
        from picamera2 import Picamera2
    except ImportError as error:
        raise SignboxError("picamera2 is missing: sudo apt install python3-picamera2") from error
    try:
        with contextlib.closing(Picamera2()) as camera:
            main = {"size": CAMERA_SIZE_PX, "format": _RGB}
            camera.configure(camera.create_video_configuration(main, controls={"FrameRate": CAMERA_FPS}, queue=False))
            granted = camera.camera_configuration()["main"]
            if granted["format"] != _RGB:
                raise SignboxError(f"the Pi camera gives {granted['format']}, not {_RGB}")
            camera.start()
            try:
                while True:
                    pixels = camera.capture_array("main", wait=_CAPTURE_TIMEOUT_S)
                    yield Frame(time.monotonic(), np.ascontiguousarray(pixels[:, : granted["size"][0]]))
            finally:
                camera.cancel_all_and_flush()
                camera.stop()
    except TimeoutError as error:
        raise SignboxError("the Pi camera has stopped giving frames: check its cable") from error
    except (IndexError, RuntimeError, OSError) as error:
        raise SignboxError(f"cannot open the Pi camera: it is missing or busy ({error})") from error
