"""Live sources: a thread captures, and the reader always gets the newest frame."""

import threading
from collections.abc import Callable, Generator

from signbox.camera.frame import Frame
from signbox.errors import SignboxError
from signbox.hands import Hands

Stream = Generator[Frame | Hands, None, None]

_REOPEN_AFTER_S = 2.0
_STOP_TIMEOUT_S = 3.0


class LiveSource:
    def __init__(self, open_stream: Callable[[], Stream], reopen: bool = False, is_simulated: bool = False) -> None:
        self.is_simulated = is_simulated
        self.fault: str | None = None
        self.has_ended = False
        self._open_stream, self._reopen = open_stream, reopen
        self._newest: Frame | Hands | None = None
        self._changed = threading.Condition()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._capture, name="capture", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def take(self, timeout_s: float) -> Frame | Hands | None:
        """Never the same frame twice; those that the reader was too slow for are gone."""
        with self._changed:
            self._changed.wait_for(lambda: self._newest is not None, timeout_s)
            newest, self._newest = self._newest, None
        return newest

    def close(self) -> None:
        self._stopping.set()
        if self._thread.is_alive():
            self._thread.join(_STOP_TIMEOUT_S)

    def _capture(self) -> None:
        while True:
            try:
                self._pump(self._open_stream())
            except SignboxError as error:
                self.fault = str(error)
            if not self._reopen or self._stopping.wait(_REOPEN_AFTER_S):
                self.has_ended = True
                return

    def _pump(self, stream: Stream) -> None:
        try:
            for item in stream:
                with self._changed:
                    self._newest, self.fault = item, None
                    self._changed.notify()
                if self._stopping.is_set():
                    return
        finally:
            stream.close()
