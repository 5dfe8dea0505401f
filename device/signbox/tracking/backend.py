"""What the pipeline asks of a tracker."""

from typing import Literal, Protocol

from signbox.camera.frame import Frame
from signbox.hands import Hands

BackendName = Literal["litert", "mediapipe"]


class Backend(Protocol):
    def track(self, frame: Frame) -> Hands:
        """The hands in the next frame of a stream."""

    def find(self, frame: Frame) -> Hands:
        """The hands in a still."""

    def reset(self) -> None:
        """Forgets the stream so far."""

    def close(self) -> None: ...


def open_backend(name: BackendName) -> Backend:
    if name == "mediapipe":
        from signbox.tracking.stock import StockTracker

        return StockTracker()
    from signbox.tracking.tracker import Tracker

    return Tracker()
