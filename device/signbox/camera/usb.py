"""USB cameras, through V4L2."""

import time

import cv2

from signbox.camera.frame import CAMERA_FPS, CAMERA_SIZE_PX, Frame
from signbox.camera.live import Stream
from signbox.errors import SignboxError


def usb_frames(number: int) -> Stream:
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)  # it would log every retry
    camera = cv2.VideoCapture(number, cv2.CAP_V4L2)
    try:
        if not camera.isOpened():
            raise SignboxError(f"cannot open /dev/video{number}: it is missing, busy, or not allowed to this user")
        camera.set(cv2.CAP_PROP_FRAME_WIDTH, CAMERA_SIZE_PX[0])
        camera.set(cv2.CAP_PROP_FRAME_HEIGHT, CAMERA_SIZE_PX[1])
        camera.set(cv2.CAP_PROP_FPS, CAMERA_FPS)
        while True:
            captured, bgr = camera.read()
            if not captured:
                raise SignboxError(f"/dev/video{number} has stopped giving frames")
            yield Frame(time.monotonic(), cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB))
    finally:
        camera.release()
